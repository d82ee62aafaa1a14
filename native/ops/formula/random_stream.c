#include "ops/formula/random_stream.h"

static const void *as_member(uint64_t number) {
  return (const void *)(uintptr_t)(number + 1);  // NOLINT(performance-no-int-to-ptr)
}

static bool is_taken(const Seeding *seeding, uint64_t number) {
  return number < seeding->next_number || set_find(&seeding->taken, as_member(number));
}

static uint64_t take_next_number(Seeding *seeding) {
  while (is_taken(seeding, seeding->next_number)) seeding->next_number++;
  return seeding->next_number++;
}

// Streams made after different seedings can have one number. The later to be used takes another.
static bool claim_number(Seeding *seeding, RandomStream *stream, Error *error) {
  if (!is_taken(seeding, stream->number))
    return set_add(&seeding->taken, as_member(stream->number), error);
  stream->number = take_next_number(seeding);
  return true;
}

static uint64_t own_seed(const Seeding *seeding, const RandomStream *stream) {
  if (seeding->count == 0) return random_bits(0, stream->number);
  return stream->precedes_seedings ? random_bits(seeding->seed, stream->number + 1)
                                   : random_bits(random_bits(seeding->seed, 0), stream->number);
}

static bool restart(RandomStream *stream, Backend *backend, Error *error) {
  const Seeding *seeding = &stream->state.device->seeding;
  stream->seedings = seeding->count;
  Reseed job = {(RandomState *)stream->state.data, {own_seed(seeding, stream), 0}};
  return submit_reseed(backend, &job, error);
}

RandomStream *random_stream_make(Call *call) {
  Shape shape = {1, {sizeof(RandomState) / sizeof(double)}};
  RandomStream *stream = array_create_in(sizeof *stream, call, FLOAT64, &shape);
  if (!stream) return NULL;
  stream->number = take_next_number(&call->device->seeding);
  stream->precedes_seedings = call->device->seeding.count == 0;
  restart(stream, call->backend, call->error);
  return array_unless_failed(call, &stream->state);
}

static bool follow_seed(const HostStep *step, Backend *backend, Error *error) {
  RandomStream *stream = step->subject;
  Seeding *seeding = &stream->state.device->seeding;
  return stream->seedings == seeding->count ||
         ((stream->precedes_seedings || claim_number(seeding, stream, error)) &&
          restart(stream, backend, error));
}

RandomState *random_stream_use(Call *call, RandomStream *stream) {
  bool ok = array_check_usable(call, &stream->state, "the formula") &&
            call_on_host(call, &(HostStep){.change = follow_seed, .subject = stream});
  return ok ? (RandomState *)stream->state.data : NULL;
}

void device_seed(const Call *call, uint64_t seed) {
  Seeding *seeding = &call->device->seeding;
  set_clear(&seeding->taken);
  *seeding = (Seeding){seed, seeding->count + 1, .taken.compare = compare_addresses};
}
