#pragma once

namespace tw::json {

/// The members of a type, for encode() and decode(). TW_JSON_FIELDS defines it.
template<class T>
struct Fields;

} // namespace tw::json

/// Names each member of a type for JSON, in the order of their declaration. It stands in the namespace `tw`,
/// and stops compiling when a member is added.
#define TW_JSON_FIELDS(Type, ...)                                                                            \
    template<>                                                                                               \
    struct json::Fields<Type> {                                                                              \
        static constexpr std::string_view names = #__VA_ARGS__;                                              \
        static auto of(auto &described)                                                                      \
        {                                                                                                    \
            auto &[__VA_ARGS__] = described;                                                                 \
            return std::tie(__VA_ARGS__);                                                                    \
        }                                                                                                    \
    }
