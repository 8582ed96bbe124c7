#include <pugmark/detail/emission/by_name.hpp>

namespace pugmark {

template std::shared_ptr<const detail::Stream> detail::stream_by_name(const detail::StreamChoice&);

}  // namespace pugmark
