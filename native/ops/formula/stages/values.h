#pragma once

#include "ops/formula/stages/cutter.h"

bool make_values(Cutter *cutter);
