#pragma once

#include "pugmark_core.h"

#include <pugmark/data/table.hpp>

#include <functional>
#include <string>

// Between the library's tables and those of the C interface.

namespace core {

using namespace pugmark;

/// Copies a column. Empty text is missing.
Column column_of(const pugmark_column& given);

Table table_of(const pugmark_table& given);

/// Calls `use` with a view of a table, in which columns of counts are whole numbers.
bool with_view(const std::string& name, const Table& table,
               const std::function<bool(const pugmark_table&)>& use);

}  // namespace core
