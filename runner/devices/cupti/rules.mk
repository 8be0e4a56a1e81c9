# Finds CUPTI, for bench-trace too, and builds the plug-in of probes. Only the toolkit's own CUPTI
# will do: the compiler's default path may hold another's.
PROBES        := runner/devices/cupti
CUPTI_HEADERS := $(if $(NVCC),$(patsubst %/cupti_activity.h,%,$(firstword $(shell \
    grep -ls CUpti_ActivityKernel9 $(addsuffix /cupti_activity.h,$(CUDA_HEADERS) $(CUDA_TOP)/extras/CUPTI/include)))))
CUPTI_FOLDERS := $(realpath $(CUDA_TOP)/extras/CUPTI/lib64) $(CUDA_FOLDERS)
# As it runs: where it was at the build, and where it usually is.
CUPTI_RUN_PATH = $(foreach folder,$(CUPTI_FOLDERS) $(addprefix /usr/local/cuda/,lib64 lib extras/CUPTI/lib64),-Xlinker -rpath=$(folder))
CUPTI_INCLUDES := $(CUDA_INCLUDES) $(addprefix -isystem ,$(filter-out $(CUDA_HEADERS),$(CUPTI_HEADERS)))

PROBE_SOURCES := $(call sources_in,$(PROBES))
ifeq ($(CUPTI_HEADERS),)
OMITTED  += $(PROBES)
ifneq ($(NVCC),)
LEFT_OUT += "--explain, the kernel timers and tracing CUDA: the toolkit has no CUPTI of CUDA 12 or later"
endif
else
PLUGINS += $(PRIVATE)/probes.so
ifeq ($(wildcard $(CUPTI_HEADERS)/cupti_range_profiler.h),)
OMITTED  += $(PROBES)/profiler
LEFT_OUT += "--timing kernel-cycles: it needs the CUPTI of CUDA 12.6 or later"
PROBE_SOURCES := $(filter-out $(PROBES)/profiler/%,$(PROBE_SOURCES))
else
PROBE_SOURCES := $(filter-out %/without_profiler.c,$(PROBE_SOURCES))
endif
endif

$(BUILD)/objects/$(PROBES)/% $(BUILD)/lint/$(PROBES)/%: \
    INCLUDES = -I. $(CUPTI_INCLUDES) -isystem $(PROBES)/profiler/shim -fvisibility=hidden

$(PRIVATE)/probes.so: $(call objects,$(PROBE_SOURCES))
	$(LINK_MODULE) $(CUPTI_FOLDERS:%=-L%) $(CUPTI_RUN_PATH) -lcupti
