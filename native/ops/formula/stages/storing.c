#include "ops/formula/stages/storing.h"

#include "ops/formula/stages/cone.h"
#include "ops/formula/stages/value.h"

// A shared value is worked out again in each stage, unless it takes more than two arrays or this
// weight.
#define DEAR_WEIGHT 200
#define SPARE_NAMES 8

static Value *value_at(const Cutter *cutter, int64_t index) {
  return *LIST_AT(cutter->values, Value *, index);
}

static bool is_needed(const Value *value) {
  return value->users > 0 || is_statement(value->op);
}

static void find_users(const Cutter *cutter) {
  for (int64_t i = cutter->values.count - 1; i >= 0; i--) {
    const Value *value = value_at(cutter, i);
    if (!is_needed(value)) continue;
    const Value *owner = is_sink(value) || value->is_shared ? value : value->owner;
    FOR_EACH_INPUT(input, value) {
      input->is_shared |= input->users++ > 0 && input->owner != owner;
      input->owner = owner;
      input->feeds_index |=
          value->op == OP_PLACE || (value->feeds_index && input != reached_by(value));
    }
  }
}

static void add_input(Value *value, const Value *array) {
  if (!array || array == value->inputs[0] || array == value->inputs[1]) return;
  value->is_dear |= value->inputs[1] != NULL;
  value->inputs[value->inputs[0] != NULL] = array;
}

// A table counts as so many words that their bound also bounds the tables.
static void set_load(Value *value, Load load) {
  value->weight = load.weight;
  value->words = load.words + 6 * load.tables;
}

static void weigh_value(const Cutter *cutter, Value *value) {
  const Op op = value->op;
  set_load(value, load_of(cutter, value, false));
  value->is_dear = op == OP_GATHER || op == OP_TABLE || op == OP_RAND || op == OP_RANDN;
  if (op == OP_LOAD || op == OP_NEIGHBOUR || op == OP_RESHAPE) add_input(value, value);
  FOR_EACH_INPUT(input, value) {
    if (input == reached_by(value)) continue;
    value->weight += input->temporary ? 2 : input->weight;
    value->words += input->temporary ? 1 : input->words;
    if (size_at(cutter, input->shape) < size_at(cutter, value->shape)) continue;
    value->is_dear |= !input->temporary && input->is_dear;
    for (int k = 0; k < 2; k++) add_input(value, input->temporary ? input : input->inputs[k]);
  }
}

static void store_inputs(Cutter *cutter, const Value *value) {
  FOR_EACH_INPUT(input, value) {
    if (input->op == OP_PLACE) {
      store_inputs(cutter, input);
    } else if (input->arguments[0] || input->arguments[1]) {
      store_value(cutter, input);
    }
  }
}

// The bounds count twice what is used twice, so those that seem too large are first made exact.
static void keep_within_a_stage(Cutter *cutter, Value *value) {
  while (is_well(cutter) && !load_fits((Load){value->weight, value->words, 0, 0, 0}, SPARE_NAMES)) {
    Load load = {0};
    list_cone(cutter, value);
    FOR_EACH_VALUE(member, cutter->cone)
    load = load_sum(load, load_of(cutter, member, is_leaf_of(value, member)));
    set_load(value, load);
    if (load_fits(load, SPARE_NAMES)) return;
    store_inputs(cutter, value);
    weigh_value(cutter, value);
  }
}

static void store_shared(Cutter *cutter) {
  FOR_EACH_VALUE(value, cutter->values) {
    if (!is_needed(value) || takes_whole_arrays(value->op)) continue;
    weigh_value(cutter, value);
    keep_within_a_stage(cutter, value);
    bool is_dear =
        size_at(cutter, value->shape) > 1 && (value->is_dear || value->weight > DEAR_WEIGHT);
    // A float could not hold an index as exactly as it is worked out.
    bool would_round = value->feeds_index && cutter->precision == FLOAT32;
    if (value->is_shared && is_dear && !would_round && value->op != OP_PLACE)
      store_value(cutter, value);
  }
}

// Only an element's own place can be read while the array is written.
static int deadline_for(const Value *user, const Value *input) {
  return input == reached_by(user) && input->deadline % 2 == 0 ? input->deadline - 1
                                                               : input->deadline;
}

static void find_deadlines(const Cutter *cutter) {
  FOR_EACH_VALUE(value, cutter->values) {
    FOR_EACH_INPUT(input, value) {
      if (!input->temporary)
        value->deadline = (int)min64(value->deadline, deadline_for(value, input));
    }
  }
}

// A value that is used after its arrays have been overwritten is stored before that happens.
static void find_times(Cutter *cutter) {
  for (int64_t i = cutter->values.count - 1; i >= 0 && is_well(cutter); i--) {
    Value *value = value_at(cutter, i);
    if (!is_needed(value)) continue;
    const bool is_early = 2 * i < value->deadline;
    if (is_early && value->deadline < value->last_use && value->op != OP_PLACE)
      store_value(cutter, value);
    bool is_prompt =
        is_statement(value->op) || takes_whole_arrays(value->op) || is_reduction(value->op);
    value->when =
        is_prompt ? (int)(2 * i) : (int)min64(value->first_use, is_early ? value->deadline : NEVER);
    const int first = is_sink(value) ? value->when : value->first_use;
    const int last = is_sink(value) ? value->when : value->last_use;
    FOR_EACH_INPUT(input, value) {
      input->first_use = (int)min64(input->first_use, first);
      input->last_use =
          (int)max64(input->last_use, last + (input == reached_by(value) && last % 2 == 0));
    }
  }
}

bool choose_stored(Cutter *cutter) {
  find_users(cutter);
  store_shared(cutter);
  find_deadlines(cutter);
  find_times(cutter);
  return is_well(cutter);
}
