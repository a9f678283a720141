#include "core/base/result.h"

namespace tw {

Error Error::within(std::string_view place) const
{
    return {code, std::string(place).append(": ").append(message), field};
}

tl::unexpected<Error> fail(Error error)
{
    return tl::unexpected(std::move(error));
}

tl::unexpected<Error> fail(ErrorCode code, std::string message)
{
    return fail(Error{code, std::move(message), {}});
}

tl::unexpected<Error> invalid(std::string message)
{
    return fail(ErrorCode::Invalid, std::move(message));
}

tl::unexpected<Error> invalidField(std::string_view field, std::string_view cause)
{
    return fail(Error{ErrorCode::Invalid, std::string(field).append(": ").append(cause), std::string(field)});
}

tl::unexpected<Error> cancelled()
{
    return fail(ErrorCode::Cancelled, "cancelled");
}

} // namespace tw
