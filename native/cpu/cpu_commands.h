// The CPU back end's commands.
#pragma once

#include "command/backend.h"
#include "os/workers.h"

// A thread is woken for no fewer elements, or multiply-adds, than this.
#define GRAIN 16384

bool cpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error);
bool cpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error);

#define DECLARE_FOR_CPU(KIND, Type, name) void cpu_##name(Workers *workers, const Type *job);
PLAIN_COMMANDS(DECLARE_FOR_CPU)
