// Stands in for CUDA's header of this name.
#pragma once

#define __pipeline_memcpy_async __builtin_memcpy
#define __pipeline_commit()
#define __pipeline_wait_prior(batches)
