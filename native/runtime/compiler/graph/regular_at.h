// Finds reads through `at` whose indices are sums of multiples of index(), as for windows or a
// crop.
#pragma once

#include "command/formula_run.h"
#include "command/fusion/indexing.h"

// If the read is such a one, and stays inside its array, gives its indexing and the offset from
// which that counts.
bool read_is_regular(const FormulaRun *map, const Instruction *gather, Indexing *indexing,
                     int64_t *offset);
