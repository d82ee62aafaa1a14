// A list of commands to replay, with all that they need: arrays, plans and scratch.
//
// While a recording is open, its thread's calls get a stand-in back end that lists their commands
// instead of running them, so no operation needs to know about recordings.
#pragma once

#include "runtime/array.h"

// Lists the calls that this thread makes on the device until recording_finish or recording_close.
Recording *recording_begin(Device *device, Error *error);
bool recording_finish(Recording *recording, Error *error);
// With `waits`, returns when the replays are done.
bool recording_run(Recording *recording, int64_t times, bool waits, Error *error);
void recording_close(Recording *recording);
void recording_release(Recording *recording);

// For call.c and device.c, which hold the device's lock.
Recording *recording_of_thread(const Device *device, int64_t thread);
Backend *recording_start_call(Recording *recording);
// Takes over the call's scratch and plans, or after a failure forgets all of the call.
void recording_end_call(Recording *recording, Call *call);
// A block that an earlier call of the recording has finished with, or NULL.
Block *recording_spare_block(Recording *recording, int64_t bytes);
bool recording_keep_array(Recording *recording, const Array *array, Error *error);
// Frees what the device's recordings hold on it.
void recordings_close_all(Device *device);
