#include "ui/sessions/sessionoutline.h"

#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/sessions/sessiontext.h"
#include "ui/sessions/findingcells.h"
#include "ui/widgets/formdialog.h"
#include "ui/widgets/outlinedelegate.h"
#include "ui/widgets/textview.h"

#include <QScopedValueRollback>

namespace tw::ui {
namespace {

/// The two sections of findings come first, and then one for each group of what was touched.
enum OutlineSection { SeriousFindings, OtherFindings, FirstTouched };

/// For a finding or a touched item its place in its list, and for a call its row.
constexpr int outlineKeyRole = TintRole + 1;

QTreeWidgetItem *outlineItem(const QString &text, qint64 key, std::size_t calls)
{
    auto *item = new QTreeWidgetItem({text});
    item->setData(0, outlineKeyRole, key);
    item->setChildIndicatorPolicy(calls > 1 ? QTreeWidgetItem::ShowIndicator
                                            : QTreeWidgetItem::DontShowIndicator);
    return item;
}

bool isCallItem(const QTreeWidgetItem *item)
{
    return item && item->parent() && item->parent()->parent();
}

} // namespace

SessionOutline::SessionOutline(Workspace &workspace)
    : m_workspace(workspace)
    , m_actions(new FindingActions(workspace, *this))
    , m_jobs(workspace.pool())
{
    OutlineDelegate::install(*this, "outline", tr("Findings and what was touched"));
    setExpandsOnDoubleClick(false);
    QStringList titles{tr("Findings"), tr("Low or expected")};
    for (const std::string_view title : Touched::titles)
        titles.append(shown(title));
    for (const QString &title : titles)
        (new QTreeWidgetItem(this, {title}))->setData(0, HeadingRole, true);
    m_showChanges->setEnabled(false);

    connect(this, &QTreeWidget::itemExpanded, this, &SessionOutline::listCalls);
    connect(this, &QTreeWidget::currentItemChanged, this, &SessionOutline::follow);
    connect(this, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem *item) {
        item->parent() ? follow(item) : item->setExpanded(!item->isExpanded());
    });
    connect(this, &QTreeWidget::itemActivated, m_showChanges, &QAction::trigger);
    connect(m_showChanges, &QAction::triggered, this,
            [this] { showChanges(isCallItem(currentItem()) ? currentItem()->parent() : currentItem()); });
}

/// While a session runs, the item that the reader is at stays current, and those that they opened stay open.
void SessionOutline::fill(QTreeWidgetItem *heading, const QList<QTreeWidgetItem *> &items)
{
    const QScopedValueRollback filling(m_isFilling, true);
    const QTreeWidgetItem *current = isCallItem(currentItem()) ? currentItem()->parent() : currentItem();
    const QString currentText = current && current->parent() == heading ? current->text(0) : QString();
    QSet<QString> opened;
    for (int i = 0; i < heading->childCount(); ++i) {
        if (heading->child(i)->childCount() > 0 && heading->child(i)->isExpanded())
            opened.insert(heading->child(i)->text(0));
    }
    if (!currentText.isEmpty())
        setCurrentItem(nullptr);
    const bool wasEmpty = heading->childCount() == 0;
    qDeleteAll(heading->takeChildren());
    heading->addChildren(items);
    heading->setData(0, TrailingTextRole, shown(grouped(items.size())));
    heading->setHidden(items.isEmpty());
    if (wasEmpty)
        heading->setExpanded(heading == section(SeriousFindings)
                             || (heading != section(OtherFindings) && items.size() <= 8));
    for (QTreeWidgetItem *item : items) {
        if (opened.contains(item->text(0)))
            item->setExpanded(true);
        if (item->text(0) == currentText)
            setCurrentItem(item);
    }
}

void SessionOutline::showFindings(std::shared_ptr<const Story> story)
{
    const std::shared_ptr<const Story> before = std::exchange(m_story, std::move(story));
    if (before->summary.id != m_story->summary.id) {
        for (int i = 0; i < topLevelItemCount(); ++i)
            fill(section(i), {});
        m_touched = Touched();
    } else if (before->findings == m_story->findings) {
        return;
    }
    std::array<QList<QTreeWidgetItem *>, 2> items;
    for (qint64 i = 0; const Finding &finding : m_story->findings) {
        const std::string review =
            finding.review ? ". " + describeNote(*finding.review, m_workspace.preferences().zone()) : "";
        QTreeWidgetItem *item = outlineItem(shown(finding.summary + review), i++, finding.rows.size());
        item->setData(0, LeadChipRole, QVariant::fromValue(chipOfFinding(finding)));
        item->setData(0, MostLinesRole, 6);
        items.at(finding.deservesAttention() ? SeriousFindings : OtherFindings).append(item);
    }
    fill(section(SeriousFindings), items[SeriousFindings]);
    fill(section(OtherFindings), items[OtherFindings]);
    const QScopedValueRollback filling(m_isFilling, true);
    if (!currentItem() && !items[SeriousFindings].isEmpty())
        setCurrentItem(items[SeriousFindings].first());
}

void SessionOutline::showTouched(Touched touched)
{
    const Touched before = std::exchange(m_touched, std::move(touched));
    for (int index = FirstTouched; index < topLevelItemCount(); ++index) {
        const auto group = Touched::Group(index - FirstTouched);
        if (before.items(group) == m_touched.items(group))
            continue;
        QList<QTreeWidgetItem *> items;
        for (const Touched::Item &each : m_touched.items(group)) {
            QTreeWidgetItem *item =
                items.emplace_back(outlineItem(shown(each.name), items.size(), each.rows.size()));
            item->setToolTip(0, asToolTip(item->text(0)));
            if (each.rows.size() > 1)
                item->setData(0, TrailingTextRole, shown(counted(std::ssize(each.rows), "call")));
        }
        fill(section(index), items);
    }
}

const Finding *SessionOutline::findingOf(const QTreeWidgetItem *item) const
{
    item = isCallItem(item) ? item->parent() : item;
    const bool isFinding = item && item->parent() && indexOfTopLevelItem(item->parent()) < FirstTouched;
    const std::size_t place =
        isFinding ? item->data(0, outlineKeyRole).toULongLong() : m_story->findings.size();
    return place < m_story->findings.size() ? &m_story->findings[place] : nullptr;
}

std::span<const EntryId> SessionOutline::rowsOf(const QTreeWidgetItem *item) const
{
    if (const Finding *finding = findingOf(item))
        return finding->rows;
    const auto group = Touched::Group(indexOfTopLevelItem(item->parent()) - FirstTouched);
    return m_touched.items(group).at(item->data(0, outlineKeyRole).toULongLong()).rows;
}

void SessionOutline::listCalls(QTreeWidgetItem *item)
{
    if (!item->parent() || item->childCount() > 0)
        return;
    const std::span<const EntryId> listed = rowsOf(item);
    const std::set<EntryId> rows(listed.begin(), listed.end());
    QList<QTreeWidgetItem *> calls;
    for (const StoryStep &step : m_story->steps) {
        if (!rows.contains(step.row))
            continue;
        QTreeWidgetItem *call =
            calls.emplace_back(outlineItem(shown(step.tool + ' ' + step.text), number(step.row), 1));
        call->setData(0, CodeRole, true);
        call->setData(0, TrailingTextRole,
                      shown(formatClockTime(step.time, m_workspace.preferences().zone())).section(u' ', 1));
    }
    item->addChildren(calls);
}

void SessionOutline::follow(QTreeWidgetItem *item)
{
    const Finding *finding = findingOf(item);
    const QTreeWidgetItem *owner = isCallItem(item) ? item->parent() : item;
    m_actions->setFinding(finding);
    m_showChanges->setEnabled(owner && owner->parent() == section(FirstTouched));
    if (m_isFilling || !item || !item->parent())
        return;
    Q_EMIT rowChosen(isCallItem(item) ? EntryId(item->data(0, outlineKeyRole).toLongLong())
                     : finding        ? finding->mainRow
                                      : rowsOf(item).front());
}

void SessionOutline::showChanges(QTreeWidgetItem *file)
{
    const Touched::Item item =
        m_touched.items(Touched::Group::ChangedFiles).at(file->data(0, outlineKeyRole).toULongLong());
    const auto collect = [item,
                          zone = m_workspace.preferences().zone()](Backend &backend) -> Result<QString> {
        std::string text;
        TW_TRY(backend.trail().each(item.rows, [&](const Entry &call) {
            const std::optional<std::string> diff = diffOfFile(call, item.name);
            text += std::string(diffHeading) + formatClockTime(call.time, zone) + ' ' + call.function + '\n'
                    + (diff ? withContext(*diff, 3) : ' ' + summarize(call) + '\n');
            return Result<>();
        }));
        constexpr std::size_t mostShown = 200'000;
        return shownLines(shortened(text, mostShown));
    };
    m_jobs.restart(collect, [this, name = shown(item.name)](const Result<QString> &text) {
        if (!text)
            return Q_EMIT m_workspace.problem(sentence(text.error().message));
        auto *dialog = new FormDialog(window(), "changesDialog", tr("Changes to %1").arg(name));
        auto *view = new TextView("fileChanges", tr("Changes"));
        view->showText(*text, TextView::Syntax::Diff);
        dialog->build(column({{new Card(withMargins(column({view}), 10)), 1}}), 120, 32);
        dialog->open();
    });
}

void SessionOutline::drawBranches(QPainter *painter, const QRect &rect, const QModelIndex &index) const
{
    OutlineDelegate::drawBranch(*painter, rect, *this, index);
}

} // namespace tw::ui
