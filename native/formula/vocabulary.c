#include "formula/vocabulary.h"

#include <math.h>
#include <string.h>

#include "formula/characters.h"

#define AS_FUNCTION(name, text, arguments, expression) {text, OP_##name, arguments, 0},
static const Function FUNCTIONS[] = {{"conj", OP_CONJ, 1, 0},
                                     {"re", OP_RE, 1, 0},
                                     {"im", OP_IM, 1, 0},
                                     {"abs2", OP_ABS2, 1, 0},
                                     {"arg", OP_ARG, 1, 0},
                                     {"complex", OP_COMPLEX, 2, 0},
                                     {"clamp", OP_CLAMP, 3, 0},
                                     {"toRadians", OP_TO_RADIANS, 1, 0},
                                     {"toDegrees", OP_TO_DEGREES, 1, 0},
                                     {"index", OP_INDEX, 0, 0},
                                     {"mode", OP_MODE, 0, 0},
                                     {"size", OP_SIZE, 0, 0},
                                     {"rand", OP_RAND, 0, 0},
                                     {"randn", OP_RANDN, 0, 0},
                                     {"sum", OP_REDUCE, 1, REDUCE_SUM},
                                     {"mean", OP_MEAN, 1, REDUCE_SUM},
                                     {"minOf", OP_REDUCE, 1, REDUCE_MIN},
                                     {"maxOf", OP_REDUCE, 1, REDUCE_MAX},
                                     {"argmin", OP_REDUCE, 1, REDUCE_ARGMIN},
                                     {"argmax", OP_REDUCE, 1, REDUCE_ARGMAX},
                                     FORMULA_OPERATIONS(AS_FUNCTION)};

static const LateFunction LATE_FUNCTIONS[] = {{"asinh", OP_ASINH, 1, 1},
                                              {"acosh", OP_ACOSH, 1, 1},
                                              {"atanh", OP_ATANH, 1, 1},
                                              {"besselI0", OP_BESSEL_I0, 1, 1},
                                              {"floorMod", OP_FLOOR_MOD, 2, 2},
                                              {"vec", OP_VEC, 1, MAX_COMPONENTS},
                                              {"dot", OP_DOT, 2, 2},
                                              {"cross", OP_CROSS, 2, 2},
                                              {"norm", OP_NORM, 1, 1},
                                              {"fft", OP_FFT, 1, 1 + MAX_RANK},
                                              {"ifft", OP_IFFT, 1, 1 + MAX_RANK},
                                              {"rfft", OP_RFFT, 1, 1 + MAX_RANK},
                                              {"irfft", OP_IRFFT, 1, 1 + MAX_RANK},
                                              {"resize", OP_RESIZE, 2, 1 + MAX_RANK},
                                              {"cumsum", OP_CUMSUM, 2, 2},
                                              {"tridiagonal", OP_TRIDIAGONAL, 5, 5}};

static const Constant CONSTANTS[] = {{"I", OP_IMAGINARY_UNIT, 0},
                                     {"PI", OP_CONSTANT, PI},
                                     {"INF", OP_CONSTANT, INFINITY},
                                     {"NaN", OP_CONSTANT, NAN}};

typedef struct {
  const char *typed, *meant;
} Spelling;

static const Spelling FUNCTION_SPELLINGS[] = {
    {"ln", "log"},        {"arcsin", "asin"},   {"arccos", "acos"},     {"arctan", "atan"},
    {"arctan2", "atan2"}, {"fabs", "abs"},      {"power", "pow"},       {"sign", "signum"},
    {"real", "re"},       {"imag", "im"},       {"angle", "arg"},       {"clip", "clamp"},
    {"minimum", "min"},   {"maximum", "max"},   {"amin", "minOf"},      {"amax", "maxOf"},
    {"average", "mean"},  {"random", "rand"},   {"lgamma", "logGamma"}, {"gammaln", "logGamma"},
    {"j0", "besselJ0"},   {"j1", "besselJ1"},   {"mod", "floorMod"},    {"arcsinh", "asinh"},
    {"arccosh", "acosh"}, {"arctanh", "atanh"}, {"i0", "besselI0"},     {"fft2", "fft"},
    {"fftn", "fft"},      {"ifft2", "ifft"},    {"ifftn", "ifft"},      {"rfft2", "rfft"},
    {"rfftn", "rfft"},    {"irfft2", "irfft"},  {"irfftn", "irfft"},    {"where", "test ? a : b"},
    {"not", "!"},         {NULL, NULL}};

static const Spelling VALUE_SPELLINGS[] = {{"pi", "PI"},        {"\xCF\x80", "PI"}, {"i", "I"},
                                           {"j", "I"},          {"e", "Math.E"},    {"inf", "INF"},
                                           {"infinity", "INF"}, {"nan", "NaN"},     {"true", "1"},
                                           {"false", "0"},      {NULL, NULL}};

const Function *find_function(const Token *token) {
  for (const Function *function = FUNCTIONS; function < FUNCTIONS + COUNT_OF(FUNCTIONS);
       function++) {
    if (token_is(token, function->name)) return function;
  }
  return NULL;
}

const LateFunction *find_late_function(const char *name) {
  for (size_t i = 0; i < COUNT_OF(LATE_FUNCTIONS); i++) {
    if (strcmp(name, LATE_FUNCTIONS[i].name) == 0) return &LATE_FUNCTIONS[i];
  }
  return NULL;
}

const Constant *find_constant(const Token *token) {
  for (const Constant *constant = CONSTANTS; constant < CONSTANTS + COUNT_OF(CONSTANTS);
       constant++) {
    if (token_is(token, constant->name)) return constant;
  }
  return NULL;
}

static int lower_case(char c) {
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_in_any_case(const Token *token, const char *text) {
  if ((size_t)token->length != strlen(text)) return false;
  for (int i = 0; i < token->length; i++) {
    if (lower_case(token->position.at[i]) != lower_case(text[i])) return false;
  }
  return true;
}

static const char *respell(const Token *token, const Spelling *spellings) {
  while (spellings->typed && !is_in_any_case(token, spellings->typed)) spellings++;
  return spellings->meant;
}

const char *function_meant(const Token *token) {
  for (const Function *function = FUNCTIONS; function < FUNCTIONS + COUNT_OF(FUNCTIONS);
       function++) {
    if (is_in_any_case(token, function->name)) return function->name;
  }
  for (size_t i = 0; i < COUNT_OF(LATE_FUNCTIONS); i++) {
    if (is_in_any_case(token, LATE_FUNCTIONS[i].name)) return LATE_FUNCTIONS[i].name;
  }
  return respell(token, FUNCTION_SPELLINGS);
}

const char *value_meant(const Token *token) {
  return respell(token, VALUE_SPELLINGS);
}

static Token token_of(const char *name) {
  return (Token){TOKEN_NAME, {name, name, NULL}, (int)strlen(name), 0};
}

bool check_bindable(const char *name, bool for_table, Error *error) {
  Token token = token_of(name);
  if (!*name || is_digit(*name) || *skip_name(name) ||
      count_characters(name, name + token.length) > MAX_NAME_LENGTH) {
    return REFUSE(
        error,
        "name: needed 1 to %d letters, digits and underscores, with no digit first, given '%s'",
        MAX_NAME_LENGTH, name);
  }
  if (find_constant(&token) || token_is(&token, "let"))
    return REFUSE(error, "name: '%s' is reserved in formulas", name);
  return !for_table || !find_function(&token) ||
         REFUSE(error, "name: '%s' is a function of formulas, so a table needs another", name);
}

bool refuse_unbound(const Name *name, Error *error) {
  Token token = token_of(name->text);
  const char *meant = name->called ? function_meant(&token) : value_meant(&token);
  if (name->called) {
    return MISTAKE(error, name->first_use,
                   "there is no function '%s', and no table is bound to that name%s%s", name->text,
                   meant ? "; write " : "", meant ? meant : "");
  }
  if (name->assigned && !name->assigned_reduction) {
    return MISTAKE(error, name->first_use,
                   "'%s' is not bound; bind an array, or for a temporary write let %s = ...",
                   name->text, name->text);
  }
  return MISTAKE(error, name->first_use, "'%s' is not bound%s%s", name->text,
                 meant ? "; for the constant write " : "", meant ? meant : "");
}
