#pragma once

#include "ui/widgets/formdialog.h"
#include "ui/widgets/tableview.h"

#include <QStandardItemModel>
#include <QTextBrowser>

namespace tw::ui {

/// The manual, which is built into the program. It leaves the main window free to use.
class ManualWindow : public FormDialog {
    Q_OBJECT

public:
    /// `page` is a path in the source, such as "docs/audit.md", and may end in a heading's anchor.
    static void open(QWidget *parent, const QString &page);
    /// Titles and paths.
    static QList<std::pair<QString, QString>> pages();

private:
    explicit ManualWindow(QWidget *parent);

    void showPage(const QUrl &page);
    void layOutText(const QString &anchor);
    void follow(const QUrl &link);
    void findNext();

    QList<std::pair<QString, QString>> m_pages = pages();
    QString m_path;
    QStandardItemModel m_titles{0, 1};
    TableView *m_list = new TableView("manualPages", tr("Pages"), &m_titles);
    QLineEdit *m_find = makeLineEdit("manualFind", tr("Find"), tr("Find in the manual"));
    QTextBrowser *m_text = new QTextBrowser;
};

} // namespace tw::ui
