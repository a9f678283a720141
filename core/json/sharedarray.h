#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace tw::json {

/// An array that never changes, and that its copies share.
///
/// It is one pointer wide with eight bytes of overhead. std::vector and QList are three pointers wide, which
/// would make the tree of a document such as `[1,1,1]` over 25 times as large as its text.
template<class T>
class SharedArray {
public:
    SharedArray() = default;
    template<class Iterator>
    SharedArray(Iterator first, std::size_t size)
    {
        static_assert(alignof(T) <= sizeof(Header));
        if (size == 0)
            return;
        m_header = new (::operator new(sizeof(Header) + size * sizeof(T))) Header{1, std::uint32_t(size)};
        std::uninitialized_copy_n(first, size, data());
    }
    SharedArray(const SharedArray &other)
        : m_header(other.m_header)
    {
        if (m_header)
            ++m_header->owners;
    }
    SharedArray(SharedArray &&other) noexcept
        : m_header(std::exchange(other.m_header, nullptr))
    {
    }
    SharedArray &operator=(SharedArray other) noexcept
    {
        std::swap(m_header, other.m_header);
        return *this;
    }
    ~SharedArray()
    {
        if (m_header && --m_header->owners == 0) {
            std::destroy_n(data(), m_header->size);
            ::operator delete(m_header);
        }
    }

    std::span<const T> view() const
    {
        return m_header ? std::span<const T>(data(), m_header->size) : std::span<const T>();
    }

    /// A copy with each element replaced for which `replace` gives another; nothing if it gives none.
    template<class Replace>
    std::optional<SharedArray> replaced(const Replace &replace) const
    {
        std::optional<SharedArray> copy;
        for (std::size_t index = 0; const T &element : view()) {
            if (std::optional<T> other = replace(element)) {
                if (!copy)
                    copy.emplace(view().begin(), view().size());
                copy->data()[index] = std::move(*other);
            }
            ++index;
        }
        return copy;
    }

    bool operator==(const SharedArray &other) const { return std::ranges::equal(view(), other.view()); }

private:
    /// The elements follow it in the same allocation.
    struct Header {
        std::atomic<std::uint32_t> owners;
        std::uint32_t size;
    };

    T *data() const { return reinterpret_cast<T *>(m_header + 1); }

    Header *m_header = nullptr;
};

} // namespace tw::json
