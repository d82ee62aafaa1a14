// The CPU back end's commands.
#pragma once

#include "command/backend.h"
#include "os/workers.h"

// A thread is woken for no fewer elements, or multiply-adds, than this.
#define GRAIN 16384

bool cpu_plan_fft(Backend *backend, const FftPass *pass, BackendPlan *made, Error *error);

bool cpu_run_fft(Backend *backend, const FftRun *run, Error *error);

bool cpu_plan_formula(Backend *backend, const Program *program, BackendPlan *made, Error *error);
void cpu_run_formula(Workers *workers, const FormulaRun *run);

void cpu_remap(Workers *workers, const Remap *remap);
void cpu_take(Workers *workers, const Take *take);
void cpu_stencil(Workers *workers, const Stencil *stencil);
void cpu_fold(Workers *workers, const Fold *fold);
void cpu_lookup(Workers *workers, const Lookup *lookup);
void cpu_range_check(const RangeCheck *check);
void cpu_product(Workers *workers, const Product *product);
void cpu_power_step(Workers *workers, const PowerStep *step);
