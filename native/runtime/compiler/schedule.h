#pragma once

#include "runtime/compiler/draft.h"

// Stores what is still owed, drops what leads to no store, and gives each node its phase.
void schedule_draft(Draft *draft);
