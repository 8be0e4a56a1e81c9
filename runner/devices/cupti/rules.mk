# Finds CUPTI, for bench-trace too, and builds the plug-in of probes.
CUPTI_ROOTS  = $(1) $(1)/extras/CUPTI
CUPTI_HEADER := $(if $(NVCC),$(firstword $(wildcard \
                  $(addsuffix /include/cupti_activity.h,$(call CUPTI_ROOTS,$(CUDA_ROOT))))))
CUPTI_ROOT   := $(CUPTI_HEADER:/include/cupti_activity.h=)
# Where it was at the build, and where it usually is.
CUPTI_PATH   := $(foreach root,$(CUPTI_ROOT) $(call CUPTI_ROOTS,/usr/local/cuda),$(root)/lib64 $(root)/lib)

# The probes need the CUPTI of CUDA 13 or later.
ifeq ($(if $(CUPTI_HEADER),$(shell grep -l CUpti_ActivityKernel10 $(CUPTI_HEADER))),)
OMITTED += runner/devices/cupti
else
PLUGINS += $(PRIVATE)/probes.so
endif

$(BUILD)/objects/runner/devices/cupti/% $(BUILD)/lint/runner/devices/cupti/%: INCLUDES = -I. $(CUDA_INCLUDES) \
    -isystem $(CUPTI_ROOT)/include -isystem runner/devices/cupti/shim -fvisibility=hidden

$(PRIVATE)/probes.so: $(call objects,$(wildcard runner/devices/cupti/*.c))
	$(LINK_MODULE) $(CUPTI_PATH:%=-L%) $(CUPTI_PATH:%=-Wl,-rpath,%) -lcupti
