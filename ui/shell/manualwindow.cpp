#include "ui/shell/manualwindow.h"

#include <QDesktopServices>
#include <QDir>
#include <QHeaderView>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextTable>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

/// Without its pictures, which show the window itself.
QString manualText(const QString &path)
{
    QFile file(u":/manual/"_s + path);
    return file.open(QIODevice::ReadOnly)
               ? QString::fromUtf8(file.readAll()).remove(QRegularExpression(uR"(!\[[^\]]*\]\([^)]*\))"_s))
               : QString();
}

QString anchorOfHeading(const QString &heading)
{
    return heading.toLower().remove(QRegularExpression(u"[^\\w -]"_s)).replace(u' ', u'-');
}

void drawLinesBetweenRows(QTextTable &table, const QColor &color)
{
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(0);
    format.setCellPadding(5);
    format.setTopMargin(8);
    format.setBottomMargin(8);
    table.setFormat(format);
    for (int i = 0; i < table.rows() * table.columns(); ++i) {
        QTextTableCell cell = table.cellAt(i / table.columns(), i % table.columns());
        QTextTableCellFormat line = cell.format().toTableCellFormat();
        line.setBottomBorder(1);
        line.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        line.setBottomBorderBrush(color);
        cell.setFormat(line);
    }
}

} // namespace

QList<std::pair<QString, QString>> ManualWindow::pages()
{
    QList<std::pair<QString, QString>> all;
    for (const QString &name : QDir(u":/manual/docs"_s).entryList())
        all.append({manualText(u"docs/"_s + name).section(u'\n', 0, 0).mid(2), u"docs/"_s + name});
    std::ranges::sort(all);
    all.prepend({tr("Getting started"), u"README.md"_s});
    return all;
}

void ManualWindow::open(QWidget *parent, const QString &page)
{
    auto *window = parent->findChild<ManualWindow *>();
    if (!window || !window->isVisible())
        window = new ManualWindow(parent);
    window->show();
    window->activateWindow();
    window->showPage(QUrl(page));
}

ManualWindow::ManualWindow(QWidget *parent)
    : FormDialog(parent, "manualWindow", tr("Manual"))
{
    for (const auto &[title, path] : std::as_const(m_pages))
        m_titles.appendRow(new QStandardItem(title));
    m_list->horizontalHeader()->hide();
    m_list->setColumnWidths({0});
    m_text->setObjectName("manualText");
    m_text->setAccessibleName(tr("Text"));
    m_text->setOpenLinks(false);
    // Otherwise Tab would stop at each link.
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse);
    m_text->setFocusPolicy(Qt::StrongFocus);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->document()->setDocumentMargin(14);
    build(row({{column({m_find, new Card(withMargins(column({m_list}), 3))}), 1},
               {new Card(withMargins(column({m_text}), 3)), 3}},
              12),
          150, 40);
    for (QPushButton *button : findChildren<QPushButton *>())
        button->setAutoDefault(false);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex &current) {
                if (const QString path = m_pages.at(current.row()).second; path != m_path)
                    showPage(QUrl(path));
            });
    connect(m_text, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(m_find, &QLineEdit::returnPressed, this, &ManualWindow::findNext);
    new QShortcut(QKeySequence::Find, this, [this] {
        m_find->setFocus();
        m_find->selectAll();
    });
}

void ManualWindow::follow(const QUrl &link)
{
    if (!link.isRelative())
        QDesktopServices::openUrl(link);
    else
        showPage(QUrl(m_path).resolved(link));
}

void ManualWindow::showPage(const QUrl &page)
{
    const QString path = QDir::cleanPath(u"./"_s + page.path());
    const auto found = std::ranges::find(m_pages, path, &std::pair<QString, QString>::second);
    if (found == m_pages.end())
        return banner()->showMessage(
            Tone::Neutral,
            tr("%1 is not a page of the manual, but a file in Toolwarden's source.").arg(path));
    banner()->hide();
    m_path = path;
    m_list->selectRow(int(found - m_pages.begin()));
    m_text->document()->setMarkdown(manualText(path),
                                    QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                        | QTextDocument::MarkdownNoHTML);
    layOutText(page.fragment());
}

/// Qt's reading of Markdown gives headings no anchors and no room, and code no colour.
void ManualWindow::layOutText(const QString &anchor)
{
    QTextCursor target(m_text->document());
    QTextCursor cursor(m_text->document());
    cursor.beginEditBlock();
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        cursor.setPosition(block.position());
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(format.headingLevel() > 1 ? 20 : 0);
            format.setBottomMargin(8);
        } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(tint(Tone::Neutral, palette()));
            format.setNonBreakableLines(false);
        }
        cursor.setBlockFormat(format);
        if (format.headingLevel() > 0 && anchorOfHeading(block.text()) == anchor)
            target = cursor;
        if (QTextTable *table = cursor.currentTable(); table && table->firstPosition() == block.position())
            drawLinesBetweenRows(*table, hairline(palette()));
    }
    cursor.endEditBlock();
    m_text->setTextCursor(target);
    QScrollBar *bar = m_text->verticalScrollBar();
    bar->setValue(target.atStart() ? 0 : bar->value() + m_text->cursorRect().top());
}

/// After the last match on a page it goes on in the next page that has one.
void ManualWindow::findNext()
{
    const QString sought = m_find->text().trimmed();
    const int start = m_list->selectedRow();
    for (qsizetype step = 1; !sought.isEmpty() && !m_text->find(sought); ++step) {
        if (step > m_pages.size())
            return banner()->showMessage(Tone::Neutral, tr("The manual does not have “%1”.").arg(sought));
        if (const QString path = m_pages.at((start + step) % m_pages.size()).second;
            manualText(path).contains(sought, Qt::CaseInsensitive))
            showPage(QUrl(path));
    }
}

} // namespace tw::ui
