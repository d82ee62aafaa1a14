// Makes a fused kernel of a group of steps.
#pragma once

#include "runtime/compiler/schedule.h"

// Fills in the schedule's kernel. False if the steps do not fit one.
bool lower_steps(Schedule *schedule, Span span);
