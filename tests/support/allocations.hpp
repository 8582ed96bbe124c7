#pragma once

#include <cstddef>

/// The bytes that this thread has asked of operator new so far.
std::size_t allocated_bytes();
