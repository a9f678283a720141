#include "ui/widgets/place.h"

namespace tw::ui {

Place::Place(const char *objectName, QString title)
    : m_title(std::move(title))
{
    setObjectName(objectName);
}

} // namespace tw::ui
