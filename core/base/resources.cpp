#include "core/base/resources.h"

#include <QDirIterator>
#include <QResource>

namespace tw {

std::string_view resourceText(std::string_view path)
{
    const QResource resource(QString::fromStdString(":/core/" + std::string(path)), QLocale::c());
    return {reinterpret_cast<const char *>(resource.data()), std::size_t(resource.size())};
}

std::vector<Resource> resourcesIn(std::string_view folder)
{
    std::vector<Resource> files;
    for (QDirIterator each(QString::fromStdString(":/core/" + std::string(folder))); each.hasNext();) {
        each.next();
        const std::string name = each.fileName().toStdString();
        files.push_back({name, resourceText(std::string(folder) + '/' + name)});
    }
    std::ranges::sort(files, {}, &Resource::name);
    return files;
}

} // namespace tw
