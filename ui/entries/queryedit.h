#pragma once

#include "core/audit/query.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/label.h"
#include "ui/workspace/workspace.h"

#include <QCompleter>
#include <QStringListModel>

namespace tw::ui {

/// The search box. It checks the text with the real parser as it is typed, and completes fields and
/// their values. While the text is invalid, the last good query stands.
class QueryEdit : public QWidget {
    Q_OBJECT

public:
    QueryEdit(Workspace &workspace, const char *objectName, QAbstractItemView *results);

    QString text() const { return m_input->text(); }
    /// Takes effect at once.
    void setText(const QString &text);
    void addTerm(const QString &term);
    /// Parses the text again, which moves ages such as `since:1h` up to now.
    void submit();
    void focusAndSelect();
    void setPlaceholder(const QString &text) { m_input->setPlaceholderText(text); }

    /// The reason why the text is not a query; the page puts it below the row of the box.
    QWidget *problemLine() const { return m_problemLine; }

Q_SIGNALS:
    void queryChanged(const tw::Query &query);

private:
    std::optional<Query> check();
    qsizetype startOfWord() const;
    void offerCompletions();
    void showCompletions();
    void complete(const QString &completion);

    QLineEdit *m_input;
    QWidget *m_problemLine = new QWidget;
    Label *m_problem = new Label({}, Tone::Bad);
    QTimer m_pause;
    QStringListModel m_completions;
    QCompleter m_completer{&m_completions};
    std::optional<QueryField> m_completedField;
    JobQueue m_jobs;
};

} // namespace tw::ui
