// Puts a device together from the runtime and the back ends.
#pragma once

#include "runtime/device.h"

Device *open_device(DeviceKind kind, int ordinal, int threads, Error *error);
// Takes over a back end that was made elsewhere, as the tests' own is.
Device *open_device_on(Backend *backend, int threads, Error *error);
