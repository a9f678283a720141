#include "ui/entries/queryedit.h"

#include "core/base/unicode.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/celldelegate.h"

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

QStringList termsFor(QueryField field, const auto &values)
{
    QStringList terms;
    for (const auto &value : values) {
        if (visible(value) == value)
            terms.append(toQString(fieldTerm(field, value)));
    }
    return terms;
}

} // namespace

QueryEdit::QueryEdit(Workspace &workspace, const char *objectName, QAbstractItemView *results)
    : m_input(makeLineEdit(objectName, tr("Search"),
                           tr("Search words, \"a phrase\", NOT, OR, tool:  agent:  status:  since:2d")))
    , m_jobs(workspace.pool())
{
    makeSearchField(m_input, results);
    setFocusProxy(m_input);
    setLayout(row({m_input}));
    m_problem->setObjectName("queryProblem");
    m_problem->setElided();
    m_problemLine->setLayout(row({new IconLabel(icon("warning", Tone::Bad)), {m_problem, 1}}, 6));
    m_problemLine->hide();

    m_pause.setSingleShot(true);
    m_pause.setInterval(150);
    m_completer.setWidget(m_input);
    m_completer.setCaseSensitivity(Qt::CaseInsensitive);
    m_completer.popup()->setItemDelegate(new CellDelegate(this));
    connect(&m_pause, &QTimer::timeout, this, [this] {
        // A value that is being picked from the list is not a mistake yet.
        if (m_completer.popup()->isVisible() && !parseQuery(text().toStdString()))
            m_pause.start();
        else
            submit();
    });
    connect(m_input, &QLineEdit::returnPressed, this, &QueryEdit::submit);
    connect(m_input, &QLineEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_input, &QLineEdit::textEdited, this, &QueryEdit::offerCompletions);
    connect(&m_completer, qOverload<const QString &>(&QCompleter::activated), this, &QueryEdit::complete);
}

void QueryEdit::setText(const QString &text)
{
    // Through the editor, so that Ctrl+Z brings the earlier search back.
    m_input->selectAll();
    m_input->insert(text);
    m_jobs.cancel();
    m_completer.popup()->hide();
    submit();
}

void QueryEdit::addTerm(const QString &term)
{
    const QString present = text().trimmed();
    if (!(u' ' + present + u' ').contains(u' ' + term + u' ') || present.contains(u"OR")
        || present.contains(u"NOT"))
        setText(present.isEmpty() ? term : present + u' ' + term);
}

void QueryEdit::focusAndSelect()
{
    m_input->setFocus();
    m_input->selectAll();
}

std::optional<Query> QueryEdit::check()
{
    Result<Query> query = parseQuery(text().toStdString());
    m_problem->setText(shown(query ? query->hint : query.error().message));
    m_problemLine->setVisible(!query || !query->hint.empty());
    m_input->setAccessibleDescription(m_problem->text());
    return query ? std::optional(std::move(*query)) : std::nullopt;
}

void QueryEdit::submit()
{
    m_pause.stop();
    if (const auto query = check())
        Q_EMIT queryChanged(*query);
}

qsizetype QueryEdit::startOfWord() const
{
    const QString before = text().left(m_input->cursorPosition());
    qsizetype start = before.lastIndexOf(u' ') + 1;
    while (before.mid(start).startsWith(u'('))
        ++start;
    return start;
}

void QueryEdit::offerCompletions()
{
    const QString word = text().left(m_input->cursorPosition()).mid(startOfWord());
    const auto parsed = parseEnum<QueryField>(word.section(u':', 0, 0).toStdString());
    const auto field = parsed && word.contains(u':') ? std::optional(*parsed) : std::nullopt;
    const bool sameField = std::exchange(m_completedField, field) == field;
    if (!field) {
        QStringList names;
        for (const std::string_view name : EnumNames<QueryField>::names)
            names.append(toQString(name) + u':');
        m_jobs.cancel();
        m_completions.setStringList(names);
    } else if (!sameField) {
        m_completions.setStringList(termsFor(*field, infoOf(*field).values));
        m_jobs.cancel();
        if (m_completions.rowCount() == 0) {
            m_jobs.run([sought = *field](Backend &backend) { return backend.trail().recentValues(sought); },
                       [this, sought = *field](const Result<Strings> &values) {
                           m_completions.setStringList(termsFor(sought, values.value_or(Strings())));
                           showCompletions();
                       });
        }
    }
    showCompletions();
}

void QueryEdit::showCompletions()
{
    const QString word = text().left(m_input->cursorPosition()).mid(startOfWord());
    m_completer.setCompletionPrefix(word);
    const bool isComplete = m_completer.completionCount() == 1
                            && m_completer.currentCompletion().compare(word, Qt::CaseInsensitive) == 0;
    if (word.size() < 2 || isComplete || !m_input->hasFocus())
        return m_completer.popup()->hide();
    m_completer.complete(
        QRect(0, 0, std::min(m_input->width(), fontMetrics().averageCharWidth() * 50), m_input->height()));
}

void QueryEdit::complete(const QString &completion)
{
    const int start = int(startOfWord());
    m_input->setSelection(start, m_input->cursorPosition() - start);
    m_input->insert(completion.endsWith(u':') ? completion : completion + u' ');
    // The popup is closing; a field name then goes on to offer its values.
    QMetaObject::invokeMethod(this, &QueryEdit::offerCompletions, Qt::QueuedConnection);
}

} // namespace tw::ui
