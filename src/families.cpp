#include <pugmark/emission/by_name.hpp>

namespace pugmark {

template std::shared_ptr<const Stream> stream_by_name(const StreamChoice&);

}  // namespace pugmark
