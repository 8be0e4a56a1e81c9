# The module needs nvcc and the headers of cuDNN 9 or later, but links no cuDNN. CPPFLAGS can say
# where the headers are.
HAS_CUDNN := $(if $(NVCC),$(shell $(CC) $(CUDA_INCLUDES) $(CPPFLAGS) -include cudnn_graph.h \
               -E -x c /dev/null > /dev/null 2>&1 && echo yes))

ifeq ($(HAS_CUDNN),)
OMITTED  += kernels/cudnn
LEFT_OUT += $(if $(NVCC),"the cudnn experiment: it needs the headers of cuDNN 9 (CPPFLAGS=-IFOLDER names them)")
endif

# Its file reader, reference and ranking need neither, and so are tested everywhere.
cudnn_objects = $(call objects,$(patsubst %,kernels/cudnn/%.c,tensor convolution $(1)))
CUDNN_READER := $(call cudnn_objects) $(call objects,$(call sources_in,kernels/cudnn/textproto))
CUDNN_TESTS  := unit/cudnn_entries_test unit/cudnn_ranking_test unit/cudnn_reference_test \
                fuzz/textproto_fuzz

$(CUDNN_TESTS:%=$(BUILD)/tests/%): $(CUDNN_READER) $(call cudnn_objects,reference accuracy ranking)
$(CUDNN_TESTS:%=$(BUILD)/objects/tests/%.c.o) $(CUDNN_TESTS:%=$(BUILD)/lint/tests/%.c.ok): \
    INCLUDES += -Ikernels
