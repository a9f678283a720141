#pragma once

#include "core/platform/file.h"

#include <memory>
#include <span>

struct ZSTD_DCtx_s;

namespace tw {

/// The bytes of a file or a pipe; for a name that ends in .zst, the bytes that it holds compressed.
class ByteSource {
public:
    /// The path "-" is standard input.
    static Result<ByteSource> open(const std::string &path);

    /// 0 at the end.
    Result<std::size_t> read(std::span<char> buffer);
    /// For a file that is not compressed. False if it cannot be done.
    bool seek(std::int64_t offset);
    /// As they are in the file.
    std::int64_t bytesRead() const { return m_bytesRead; }

private:
    Result<std::size_t> readFile(std::span<char> buffer);

    FileDescriptor m_file;
    std::int64_t m_bytesRead = 0;
    std::shared_ptr<ZSTD_DCtx_s> m_decoder;
    std::string m_compressed;
    std::size_t m_compressedUsed = 0;
    bool m_isWithinFrame = false;
};

} // namespace tw
