#include "core/platform/bytesource.h"

#include "core/platform/livedatabase.h"
#include "core/platform/streams.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

namespace tw {

Result<ByteSource> ByteSource::open(const std::string &path)
{
    TW_TRY(checkNotLiveDatabase(path == "-" ? "/dev/stdin" : path));
    ByteSource source;
    source.m_file =
        path == "-" ? duplicate(standardInput) : FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!source.m_file.isOpen())
        return systemFailure("cannot be opened");
    if (path.ends_with(".zst"))
        source.m_decoder = {ZSTD_createDCtx(), ZSTD_freeDCtx};
    return source;
}

Result<std::size_t> ByteSource::readFile(std::span<char> buffer)
{
    const ssize_t count = TEMP_FAILURE_RETRY(::read(m_file.get(), buffer.data(), buffer.size()));
    if (count < 0)
        return systemFailure("cannot be read");
    m_bytesRead += count;
    return std::size_t(count);
}

bool ByteSource::seek(std::int64_t offset)
{
    if (m_decoder || ::lseek(m_file.get(), offset, SEEK_SET) != offset)
        return false;
    m_bytesRead = offset;
    return true;
}

Result<std::size_t> ByteSource::read(std::span<char> buffer)
{
    if (!m_decoder)
        return readFile(buffer);
    for (;;) {
        ZSTD_inBuffer input{m_compressed.data(), m_compressed.size(), m_compressedUsed};
        ZSTD_outBuffer output{buffer.data(), buffer.size(), 0};
        const std::size_t wanted = ZSTD_decompressStream(m_decoder.get(), &output, &input);
        if (ZSTD_isError(wanted) != 0)
            return invalid(std::string("cannot be decompressed: ") + ZSTD_getErrorName(wanted));
        if (std::exchange(m_compressedUsed, input.pos) != input.pos || output.pos > 0)
            m_isWithinFrame = wanted != 0;
        if (output.pos > 0)
            return output.pos;
        if (input.pos < input.size)
            continue;

        m_compressed.resize(ZSTD_DStreamInSize());
        TW_ASSIGN(const std::size_t count, readFile(m_compressed));
        m_compressed.resize(count);
        m_compressedUsed = 0;
        if (count == 0)
            return m_isWithinFrame ? Result<std::size_t>(invalid("cannot be decompressed: it is cut off"))
                                   : 0;
    }
}

} // namespace tw
