#include "ui/entries/sectionview.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>

namespace tw::ui {

SectionView::SectionView(const char *objectName, const QString &accessibleName, QAction *extra)
    : m_view(new TextView(objectName, accessibleName))
{
    QAction *copy = makeAction(this, "copySection", tr("Copy"), icon("copy"));
    QBoxLayout *heading = row({m_title, {}, iconButtonFor(m_showAll)}, 2);
    if (extra)
        heading->addWidget(iconButtonFor(extra));
    heading->addWidget(iconButtonFor(copy));
    setLayout(column({heading, {m_view, 1}}, 2));
    m_view->setMinimumHeight(fontMetrics().height() * 2);
    connect(copy, &QAction::triggered, this, [this] { QApplication::clipboard()->setText(m_section.text); });
    connect(m_showAll, &QAction::triggered, this, [this] { present(true); });
}

void SectionView::setSection(const EntryDetail::Section &section, const QStringList &marks)
{
    m_section = section;
    m_marks = marks;
    m_title->setText(section.title);
    m_view->setPlaceholderText(section.whenEmpty);
    present(false);
}

void SectionView::present(bool whole)
{
    constexpr qsizetype partLength = 12'000;
    const QString &text = m_section.text;
    const bool isPart = !whole && text.size() > partLength;
    m_showAll->setVisible(isPart);
    if (!isPart)
        return m_view->showText(text, m_section.syntax, m_marks);

    const qsizetype match = m_marks.isEmpty() ? -1 : text.indexOf(m_marks.first(), 0, Qt::CaseInsensitive);
    const qsizetype start = match > partLength / 2 ? match - partLength / 2 : 0;
    const qsizetype rest = text.size() - start - partLength;
    const auto gap = [](qsizetype length) {
        return length > 0 ? tr("\n[… %L1 more characters …]\n").arg(length) : QString();
    };
    m_view->showText(gap(start).mid(1) + text.mid(start, partLength) + gap(rest), m_section.syntax, m_marks);
}

} // namespace tw::ui
