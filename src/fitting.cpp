#include <pugmark/fit/fit.hpp>
#include <pugmark/fit/local.hpp>

namespace pugmark {

template Fitted<> fit_em(const Model&, const Tracks&, const LocalOptions&);
template Fitted<> fit_direct(const Model&, const Tracks&, const LocalOptions&);

template Fitted<> detail::search(const Problem&, const Tracks&, const FitOptions&,
                                 std::vector<detail::GivenStart>);
template Fitted<> detail::refit_until_stable(Fitted<>, Index, const Tracks&, const LocalOptions&);
template Fitted<> detail::whole_search(const Model&, const Tracks&, const FitOptions&,
                                       detail::SearchOf);

}  // namespace pugmark
