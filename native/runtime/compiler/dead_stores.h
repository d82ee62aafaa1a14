#pragma once

#include "runtime/compiler/draft.h"
#include "runtime/compiler/listing.h"

// Forgives the stores that steps `next` to `horizon` overwrite before any reads them. At the
// horizon a user may look, and sees all but the recording's scratch.
void drop_dead_stores(Draft *draft, const Listing *listing, int64_t next, int64_t horizon);
