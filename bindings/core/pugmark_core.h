/* The one interface between the study layer and other languages. Tables go in and come out: the
 * options, the data, notes, progress, results and errors alike. bindings/README.md lists the calls.
 */

#ifndef PUGMARK_CORE_H
#define PUGMARK_CORE_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum pugmark_kind {
  PUGMARK_NUMBERS, /* doubles; NaN is missing */
  PUGMARK_TIMES,   /* the same, in seconds since 1970 UTC */
  PUGMARK_WHOLES,  /* int32_t; INT32_MIN is missing */
  PUGMARK_LABELS   /* the same, each the place of a level from 1 */
};

/* All text is UTF-8. Nothing is owned: what a side is given, it may read until it returns. */
struct pugmark_column {
  const char* name;
  int32_t kind;
  int64_t size;
  const void* values;
  int64_t level_count;
  const char* const* levels;
};

struct pugmark_table {
  const char* name;
  int64_t column_count;
  const struct pugmark_column* columns;
};

/* Takes each table of the reply, on the thread that made the call. Returning 0 stops the call. */
typedef int pugmark_receiver(void* context, const struct pugmark_table* table);

/* Makes one call. It never throws or prints, and any number may run at once. */
typedef void pugmark_caller(const char* name, int64_t table_count,
                            const struct pugmark_table* tables, pugmark_receiver* receive,
                            void* context);

/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
