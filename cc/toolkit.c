// Recognises a CUDA toolkit's folders, headers and libraries, without opening any of them.
#include "cc/toolkit.h"

#include <stdlib.h>

#include "cc/root.h"
#include "support/files.h"

static const char headers[] =
    "cooperative_groups* crt/* nvtx3/* mma.h cudaGL* "
    "cudaProfiler.h "
    "cuda_awbarrier* cuda_bf16* cuda_fp* cuda_pipeline* cuda_gl_interop.h cuda_egl_interop.h "
    "cuda_occupancy.h cuda_device_runtime_api.h library_types.h "
    "cublas* curand* cufft* cusparse* cusolver* cudnn* cupti* npp.h nppi* npps* nvrtc.h nvml.h "
    "nvToolsExt* nvfunctional nccl.h";

static const char libraries[] =
    "cuda cublas* curand* cufft* cusparse* cusolver* cudnn* culibos npp* nvrtc* nvJitLink* "
    "nvidia-ml nccl*";

bool is_toolkit_header(const char *name) { return is_listed(name, headers); }
bool is_toolkit_library(const char *name) { return is_listed(name, libraries); }

bool is_part_of_toolkit(const char *folder) {
  static const char *const marks[] = {"crt/host_config.h", "libcudadevrt.a", "../libcudadevrt.a",
                                      ("../" ROOT_STAMP)};
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (is_file(string_printf("%s/%s", folder, marks[i]))) return true;
  return false;
}

static Words without(const Words *folders, FolderTest *is_unwanted) {
  Words kept = {0};
  for (size_t i = 0; i < folders->count; i++)
    if (!is_unwanted(folders->items[i])) words_add(&kept, folders->items[i]);
  return kept;
}

Words without_toolkit(const Words *folders) { return without(folders, is_part_of_toolkit); }

void hide_in_environment(FolderTest *is_unwanted) {
  static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    Words all = words_split(getenv(variables[i]), ":"), kept = without(&all, is_unwanted);
    if (kept.count == all.count) continue;
    Text value = {0};
    for (size_t j = 0; j < kept.count; j++)
      text_printf(&value, "%s%s", j ? ":" : "", kept.items[j]);
    if (kept.count)
      setenv(variables[i], string_take(&value), true);
    else
      unsetenv(variables[i]);
  }
}
