/* Between R's lists of vectors and the core's tables. */

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <pugmark_core.h>
#include <setjmp.h>
#include <string.h>

static const char* name_of(SEXP list, R_xlen_t k) {
  return Rf_translateCharUTF8(STRING_ELT(Rf_getAttrib(list, R_NamesSymbol), k));
}

/* A view of doubles, a POSIXct of doubles, integers, logicals or a factor. */
static struct pugmark_column column_of(const char* name, SEXP vector) {
  struct pugmark_column column = {name, PUGMARK_WHOLES, XLENGTH(vector), NULL, 0, NULL};
  if (TYPEOF(vector) == REALSXP) {
    column.kind = Rf_inherits(vector, "POSIXct") ? PUGMARK_TIMES : PUGMARK_NUMBERS;
    column.values = REAL_RO(vector);
    return column;
  }
  column.values = TYPEOF(vector) == LGLSXP ? LOGICAL_RO(vector) : INTEGER_RO(vector);
  if (Rf_isFactor(vector)) {
    SEXP levels = Rf_getAttrib(vector, R_LevelsSymbol);
    const char** texts = (const char**)R_alloc(XLENGTH(levels), sizeof(char*));
    for (R_xlen_t k = 0; k < XLENGTH(levels); ++k) {
      SEXP level = STRING_ELT(levels, k);
      texts[k] = level == NA_STRING ? "" : Rf_translateCharUTF8(level);
    }
    column.kind = PUGMARK_LABELS;
    column.level_count = XLENGTH(levels);
    column.levels = texts;
  }
  return column;
}

static struct pugmark_table table_of(const char* name, SEXP list) {
  struct pugmark_column* columns = (struct pugmark_column*)R_alloc(XLENGTH(list), sizeof *columns);
  for (R_xlen_t k = 0; k < XLENGTH(list); ++k)
    columns[k] = column_of(name_of(list, k), VECTOR_ELT(list, k));
  return (struct pugmark_table){name, XLENGTH(list), columns};
}

static SEXP text_of(const struct pugmark_column* column) {
  SEXP levels = PROTECT(Rf_allocVector(STRSXP, column->level_count));
  for (R_xlen_t k = 0; k < column->level_count; ++k)
    SET_STRING_ELT(levels, k, Rf_mkCharCE(column->levels[k], CE_UTF8));
  SEXP text = PROTECT(Rf_allocVector(STRSXP, column->size));
  const int32_t* codes = column->values;
  for (R_xlen_t row = 0; row < column->size; ++row)
    SET_STRING_ELT(text, row, codes[row] < 1 ? NA_STRING : STRING_ELT(levels, codes[row] - 1));
  UNPROTECT(2);
  return text;
}

/* Times are left as numbers, with the attribute `time`. */
static SEXP vector_of(const struct pugmark_column* column) {
  if (column->kind == PUGMARK_LABELS) return text_of(column);
  const int whole = column->kind == PUGMARK_WHOLES;
  SEXP vector = PROTECT(Rf_allocVector(whole ? INTSXP : REALSXP, column->size));
  if (whole && column->size > 0)
    memcpy(INTEGER(vector), column->values, column->size * sizeof(int));
  if (!whole) {
    const double* given = column->values;
    double* numbers = REAL(vector);
    for (R_xlen_t row = 0; row < column->size; ++row)
      numbers[row] = ISNAN(given[row]) ? NA_REAL : given[row];
  }
  if (column->kind == PUGMARK_TIMES)
    Rf_setAttrib(vector, Rf_install("time"), Rf_ScalarLogical(TRUE));
  UNPROTECT(1);
  return vector;
}

struct Reply {
  SEXP take;         /* the R function that gets each table */
  SEXP continuation; /* where an error, an interrupt or a handler was going */
  const struct pugmark_table* table;
  jmp_buf back;
  int stopped;
};

static SEXP hand_over(void* context) {
  const struct Reply* reply = context;
  const struct pugmark_table* table = reply->table;
  R_CheckUserInterrupt();
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, table->column_count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, table->column_count));
  for (R_xlen_t k = 0; k < table->column_count; ++k) {
    SET_STRING_ELT(names, k, Rf_mkCharCE(table->columns[k].name, CE_UTF8));
    SET_VECTOR_ELT(columns, k, vector_of(&table->columns[k]));
  }
  Rf_setAttrib(columns, R_NamesSymbol, names);
  SEXP name = PROTECT(Rf_mkString(table->name));
  Rf_eval(PROTECT(Rf_lang3(reply->take, name, columns)), R_BaseEnv);
  UNPROTECT(4);
  return R_NilValue;
}

static void intercept(void* context, Rboolean jumping) {
  if (jumping) longjmp(((struct Reply*)context)->back, 1);
}

/* R must not jump over the core's frames and threads. So a jump waits until the core has stopped.
 */
static int receive(void* context, const struct pugmark_table* table) {
  struct Reply* const reply = context;
  reply->table = table;
  if (setjmp(reply->back) == 0) {
    R_UnwindProtect(hand_over, reply, intercept, reply, reply->continuation);
  } else {
    reply->stopped = 1;
  }
  return !reply->stopped;
}

static SEXP call_core(SEXP address, SEXP name, SEXP lists, SEXP take) {
  struct pugmark_table* tables = (struct pugmark_table*)R_alloc(XLENGTH(lists), sizeof *tables);
  for (R_xlen_t k = 0; k < XLENGTH(lists); ++k)
    tables[k] = table_of(name_of(lists, k), VECTOR_ELT(lists, k));
  struct Reply reply = {.take = take, .continuation = PROTECT(R_MakeUnwindCont())};
  pugmark_caller* call = (pugmark_caller*)(void (*)(void))R_ExternalPtrAddrFn(address);
  call(CHAR(STRING_ELT(name, 0)), XLENGTH(lists), tables, receive, &reply);
  if (reply.stopped) R_ContinueUnwind(reply.continuation);
  UNPROTECT(1);
  return R_NilValue;
}

static SEXP best_build(SEXP address) {
  const char* name = NULL;
  ((void (*)(const char**))(void (*)(void))R_ExternalPtrAddrFn(address))(&name);
  return Rf_mkString(name);
}

/* NOLINTNEXTLINE(readability-identifier-naming): R looks for this name */
void R_init_pugmark(DllInfo* library) {
  static const R_CallMethodDef methods[] = {{"call_core", (DL_FUNC)(void (*)(void))call_core, 4},
                                            {"best_build", (DL_FUNC)(void (*)(void))best_build, 1},
                                            {NULL, NULL, 0}};
  R_registerRoutines(library, NULL, methods, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
}
