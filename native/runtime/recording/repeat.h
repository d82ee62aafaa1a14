// Replays commands until a flag on the device is set.
#pragma once

#include "runtime/call.h"

// Goes on from `loop->replays` until the loop has stopped or reached its limit, and makes no replay
// beyond that. Where the back end can, it decides without the host. It needs a live call.
bool repeat_until(Call *call, Sequence *sequence, Loop *loop);
