// Makes a sparse matrix.
#pragma once

#include "ops/matrix/compressed.h"
#include "ops/matrix/matrix.h"

// `entries` lacks its values, which are real and lie along one axis. Needs a live call.
Matrix *sparse_make(Call *call, Entries entries, Operand *values);
