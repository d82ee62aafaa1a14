// The passes around the one FFT that gives a cosine or sine transform of type 2, 3 or 4 along up to
// three axes, after Makhoul. Both back ends compile this header.
//
// Type 2 is a shuffle, which puts the even samples before the odd ones in reverse; a real FFT; and
// a pass that combines each group of bins k and -k. Type 3 is the same backwards. Type 4 shifts
// the shuffled samples by half a bin, so its FFT is complex. A sine transform is the cosine
// transform of samples with alternating signs, in reverse order.
#pragma once

#include "base/element.h"
#include "command/access.h"
#include "command/trig/twiddles.h"

#define MAX_TRIG_AXES 3
#define LAST_TRIG_AXIS (MAX_TRIG_AXES - 1)

typedef struct {
  int64_t batch;  // of the axes between the transformed one before and this
  int64_t length, bins;
  const void *twiddles, *shifts;  // tables, for each group and, in type 4, for each sample
} TrigAxis;

// The data is [batch][length][batch][length][batch][length][inner]. Only the last `rank` of the
// axes are transformed, and the others have length 1.
typedef struct {
  const void *from;
  void *to;
  DType precision;
  int type, rank;
  bool sine, combines;
  // For the FFT, a single axis lies last: [batch][inner][length].
  bool lays_rows;
  TrigAxis axes[MAX_TRIG_AXES];
  int64_t inner;
  double scale;
  double first_weight;  // of the constant term, on each axis
} Makhoul;

SHARED int64_t group_count(int type, int64_t length) {
  return type == 4 ? (length + 1) / 2 : length / 2 + 1;
}

// What a pass walks along an axis: samples, or groups of bins.
SHARED int64_t makhoul_extent(const Makhoul *job, bool combines, int axis) {
  return combines ? group_count(job->type, job->axes[axis].length) : job->axes[axis].length;
}

// A row runs along `inner`, or if that is 1, along the last axis.
SHARED int64_t makhoul_columns(const Makhoul *job, bool combines) {
  return job->inner > 1 ? job->inner : makhoul_extent(job, combines, LAST_TRIG_AXIS);
}

SHARED int64_t makhoul_rows(const Makhoul *job, bool combines) {
  int64_t rows = 1;
  for (int a = 0; a < MAX_TRIG_AXES; a++)
    rows *= job->axes[a].batch *
            (a < LAST_TRIG_AXIS || job->inner > 1 ? makhoul_extent(job, combines, a) : 1);
  return rows;
}

// Offsets and steps are given for the real data and for its half spectrum.
typedef struct {
  int64_t real, shuffled, spectrum;  // of the batch
  int64_t index[MAX_TRIG_AXES], real_step[MAX_TRIG_AXES], spectrum_step[MAX_TRIG_AXES];
} MakhoulRow;

// Here and below, callers pass the precision and rank as constants.
SHARED_HOT MakhoulRow makhoul_row(const Makhoul *job, int rank, bool combines, int64_t number) {
  MakhoulRow row = {0, 0, 0, {0}, {0}, {0}};
  int64_t real_step = job->inner;
  int64_t spectrum_step = job->inner;
  UNROLL for (int a = LAST_TRIG_AXIS; a >= MAX_TRIG_AXES - rank; a--) {
    const TrigAxis *axis = &job->axes[a];
    if (a < LAST_TRIG_AXIS || job->inner > 1)
      row.index[a] = take_digit(&number, makhoul_extent(job, combines, a));
    int64_t member = a == MAX_TRIG_AXES - rank ? number
                     : axis->batch > 1         ? take_digit(&number, axis->batch)
                                               : 0;
    row.real_step[a] = real_step;
    row.spectrum_step[a] = job->lays_rows ? 1 : spectrum_step;
    row.real += member * real_step * axis->length;
    row.spectrum += member * spectrum_step * axis->bins;
    real_step *= axis->length * axis->batch;
    spectrum_step *= axis->bins * axis->batch;
  }
  return row;
}

SHARED_HOT MakhoulRow makhoul_at(const Makhoul *job, MakhoulRow row, int64_t column) {
  int64_t across = job->inner > 1 ? column : 0;
  row.index[LAST_TRIG_AXIS] += column - across;
  row.shuffled = row.real + across * (job->lays_rows ? job->axes[LAST_TRIG_AXIS].length : 1);
  row.real += across;
  row.spectrum += across * (job->lays_rows ? job->axes[LAST_TRIG_AXIS].bins : 1);
  return row;
}

// A pass that `lays_rows` goes in square tiles, so that both sides meet whole cache lines.
enum { MAKHOUL_TILE = 32 };

typedef struct {
  MakhoulRow corner;
  int64_t first_column;
  int indices, columns;
} MakhoulTile;

SHARED int64_t makhoul_tiles(const Makhoul *job, bool combines) {
  return job->axes[LAST_TRIG_AXIS].batch * divide_up(job->inner, MAKHOUL_TILE) *
         divide_up(makhoul_extent(job, combines, LAST_TRIG_AXIS), MAKHOUL_TILE);
}

SHARED_HOT MakhoulTile makhoul_tile(const Makhoul *job, bool combines, int64_t number) {
  int64_t extent = makhoul_extent(job, combines, LAST_TRIG_AXIS);
  int64_t column = take_digit(&number, divide_up(job->inner, MAKHOUL_TILE)) * MAKHOUL_TILE;
  int64_t index = take_digit(&number, divide_up(extent, MAKHOUL_TILE)) * MAKHOUL_TILE;
  MakhoulTile tile = {makhoul_row(job, 1, combines, number * extent + index), column,
                      (int)min64(extent - index, MAKHOUL_TILE),
                      (int)min64(job->inner - column, MAKHOUL_TILE)};
  return tile;
}

SHARED_HOT MakhoulRow makhoul_in_tile(const Makhoul *job, MakhoulTile tile, int index, int column) {
  tile.corner.index[LAST_TRIG_AXIS] += index;
  return makhoul_at(job, tile.corner, tile.first_column + column);
}

typedef struct {
  int64_t to;
  Element value;
} Shuffled;

SHARED_HOT Shuffled shuffle_load(const Makhoul *job, DType real, int rank, MakhoulRow at) {
  int64_t sample = at.real;
  int64_t shuffled = at.shuffled;
  bool negates = false;
  Element shift = {1, 0};
  UNROLL for (int a = MAX_TRIG_AXES - rank; a < MAX_TRIG_AXES; a++) {
    bool odd = at.index[a] & 1;
    int64_t place = odd ? job->axes[a].length - 1 - (at.index[a] >> 1) : at.index[a] >> 1;
    sample += at.index[a] * at.real_step[a];
    shuffled += place * (job->lays_rows ? 1 : at.real_step[a]);
    negates ^= odd && job->sine != (job->type == 4);
    if (job->type == 4) shift = element_times(shift, twiddle_at(job->axes[a].shifts, rank, place));
  }
  double value = element_load(job->from, real, job->type == 3 ? shuffled : sample).re;
  Shuffled result = {job->type == 3 ? sample : shuffled, {negates ? -value : value, 0}};
  if (job->type == 4) {
    result.value.im = result.value.re * shift.im;
    result.value.re *= shift.re;
  }
  return result;
}

SHARED_HOT void shuffle_store(const Makhoul *job, DType real, Shuffled shuffled) {
  if (job->type == 4) {
    element_store(job->to, dtype_complex(real), shuffled.to, shuffled.value);
  } else {
    element_store(job->to, real, shuffled.to, shuffled.value);
  }
}

// A group's members are numbered by a bit for each axis, which says bin k or its partner. The last
// axis has the lowest bit, and there the spectrum needs only bin k.
typedef struct {
  int64_t real, spectrum;
  double weight;  // 0 for the partner of the constant term, which does not exist
  bool repeats;   // is another member as well
} GroupMember;

SHARED_HOT GroupMember member_of_group(const Makhoul *job, int rank, const MakhoulRow *at,
                                       int number) {
  GroupMember member = {at->real, at->spectrum, job->scale, false};
  UNROLL for (int a = MAX_TRIG_AXES - rank; a < MAX_TRIG_AXES; a++) {
    int64_t length = job->axes[a].length;
    int64_t k = at->index[a];
    bool is_partner = (number >> (LAST_TRIG_AXIS - a)) & 1;
    bool is_constant = k == 0 && job->type != 4;
    int64_t bin = !is_partner || is_constant ? k : length - k - (job->type == 4);
    member.real += (job->sine ? length - 1 - bin : bin) * at->real_step[a];
    member.spectrum += bin * at->spectrum_step[a];
    member.repeats |= is_partner && bin == k;
    if (is_constant) member.weight *= is_partner ? 0 : job->first_weight;
  }
  return member;
}

// Bins of the spectrum, or in type 3 the inputs at bin k of the last axis and at its partner.
typedef struct {
  Element of[1 << LAST_TRIG_AXIS];
} GroupValues;

SHARED_HOT GroupValues combine_load(const Makhoul *job, DType real, int rank, MakhoulRow at) {
  const int count = 1 << (rank - 1);
  GroupValues values = {{{0, 0}}};
  UNROLL for (int i = 0; i < count; i++) {
    GroupMember member = member_of_group(job, rank, &at, 2 * i);
    if (job->type == 3) {
      values.of[i].re = element_load(job->from, real, member.real).re;
      values.of[i].im =
          element_load(job->from, real, member_of_group(job, rank, &at, 2 * i + 1).real).re;
    } else {
      values.of[i] = element_load(job->from, dtype_complex(real), member.spectrum);
    }
  }
  return values;
}

// From the spectrum to a transform of type 2 or 4.
SHARED_HOT void combine_forward(const Makhoul *job, DType real, int rank, MakhoulRow at,
                                Element *z) {
  const int count = 1 << (rank - 1);
  UNROLL for (int bit = 1, a = LAST_TRIG_AXIS - 1; bit < count; bit *= 2, a--) {
    Element turn = twiddle_at(job->axes[a].twiddles, rank, at.index[a]);
    UNROLL for (int i = 0; i < count; i++) {
      if (i & bit) continue;
      Element p = element_times(turn, z[i]);
      Element q = element_times(element_conjugate(turn), z[i + bit]);
      Element sum = {p.re + q.re, p.im + q.im};
      Element turned_difference = {q.im - p.im, p.re - q.re};
      z[i] = sum;
      z[i + bit] = turned_difference;
    }
  }
  Element turn = twiddle_at(job->axes[LAST_TRIG_AXIS].twiddles, rank, at.index[LAST_TRIG_AXIS]);
  UNROLL for (int i = 0; i < 2 * count; i++) {
    GroupMember member = member_of_group(job, rank, &at, i);
    Element turned = element_times(turn, z[i / 2]);
    Element value = {2 * member.weight * (i % 2 ? -turned.im : turned.re), 0};
    if (!member.repeats) element_store(job->to, real, member.real, value);
  }
}

SHARED_HOT double combine_weigh(GroupMember member, double value) {
  return member.weight == 0 ? 0 : member.weight * value;
}

// From the input of a transform of type 3 to the spectrum.
SHARED_HOT void combine_backward(const Makhoul *job, DType real, int rank, MakhoulRow at,
                                 Element *z) {
  const int count = 1 << (rank - 1);
  Element turn = twiddle_at(job->axes[LAST_TRIG_AXIS].twiddles, rank, at.index[LAST_TRIG_AXIS]);
  UNROLL for (int i = 0; i < count; i++) {
    Element pair = {combine_weigh(member_of_group(job, rank, &at, 2 * i), z[i].re),
                    -combine_weigh(member_of_group(job, rank, &at, 2 * i + 1), z[i].im)};
    z[i] = element_times(element_conjugate(turn), pair);
  }
  UNROLL for (int bit = 1, a = LAST_TRIG_AXIS - 1; bit < count; bit *= 2, a--) {
    turn = twiddle_at(job->axes[a].twiddles, rank, at.index[a]);
    UNROLL for (int i = 0; i < count; i++) {
      if (i & bit) continue;
      Element minus = {z[i].re + z[i + bit].im, z[i].im - z[i + bit].re};
      Element plus = {z[i].re - z[i + bit].im, z[i].im + z[i + bit].re};
      z[i] = element_times(element_conjugate(turn), minus);
      z[i + bit] = element_times(turn, plus);
    }
  }
  UNROLL for (int i = 0; i < count; i++) {
    GroupMember member = member_of_group(job, rank, &at, 2 * i);
    if (!member.repeats) element_store(job->to, dtype_complex(real), member.spectrum, z[i]);
  }
}

SHARED_HOT void combine_store(const Makhoul *job, DType real, int rank, MakhoulRow at,
                              GroupValues values) {
  if (job->type == 3) {
    combine_backward(job, real, rank, at, values.of);
  } else {
    combine_forward(job, real, rank, at, values.of);
  }
}

static inline int64_t makhoul_samples(const Makhoul *job) {
  return makhoul_rows(job, false) * makhoul_columns(job, false);
}

static inline int64_t makhoul_spectrum_bytes(const Makhoul *job) {
  const TrigAxis *last = &job->axes[LAST_TRIG_AXIS];
  return makhoul_samples(job) / last->length * last->bins *
         dtype_bytes(dtype_complex(job->precision));
}

static inline void dct_pass_accesses(const Makhoul *job, Accesses *list) {
  int64_t samples = makhoul_samples(job) * dtype_bytes(job->precision);
  int64_t other = job->combines    ? makhoul_spectrum_bytes(job)
                  : job->type == 4 ? 2 * samples
                                   : samples;
  bool reads_samples = !job->combines || job->type == 3;
  for (int a = 0; a < MAX_TRIG_AXES; a++)
    add_access(list, ACCESS_READ, job->combines ? job->axes[a].twiddles : job->axes[a].shifts,
               twiddle_table_bytes(job->rank, makhoul_extent(job, job->combines, a)));
  add_access(list, ACCESS_READ, job->from, reads_samples ? samples : other);
  add_access(list, ACCESS_WRITE, job->to, reads_samples ? other : samples);
}
