#include "ui/policyeditor/lookbackrow.h"

#include "core/json/write.h"
#include "ui/look/plaintext.h"
#include "ui/widgets/label.h"

#include <QAction>
#include <QLineEdit>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace tw::ui {
namespace {

QComboBox *wordChoice(const char *objectName, const QString &accessibleName, const QStringList &words)
{
    auto *choice = new QComboBox;
    choice->setObjectName(objectName);
    choice->setAccessibleName(accessibleName);
    choice->addItems(words);
    return choice;
}

} // namespace

LookbackRow::LookbackRow(const Lookback &lookback, bool isUnless)
    : m_kind(
        wordChoice("afterKind", tr("Only after, or unless after"), {tr("Only after"), tr("Unless after")}))
    , m_measure(wordChoice("afterMeasure", tr("Count or sum"), {tr("at least"), tr("the sum of")}))
    , m_overWord(new Label(tr("is over")))
    , m_calls(wordChoice("afterCalls", tr("Which calls"), {}))
    , m_status(wordChoice("afterStatus", tr("How they ended"), {}))
    , m_per(wordChoice("afterPer", tr("Whose calls"),
                       {tr("in this session"), tr("by this agent"), tr("in this project"), tr("by anyone")}))
    , m_conditions(new ConditionsEditor(lookback.when))
{
    m_calls->addItems({tr("calls"), tr("calls just like this one")});
    m_status->addItem(tr("with any outcome"), QStringList());
    m_status->addItem(tr("that succeeded"), QStringList{u"ok"_s});
    m_status->addItem(tr("that failed"), QStringList{u"error"_s});
    for (QLineEdit *narrow : {m_count, m_sum, m_over, m_within})
        narrow->setFixedWidth(fontMetrics().horizontalAdvance(QString(narrow == m_count ? 7 : 11, u'0')));
    m_functions->splitAtSpaces();
    fill(lookback, isUnless);

    QAction *remove = makeAction(this, "removeLookback", tr("Remove this"), icon("close"));
    setLayout(withMargins(
        column(
            {row({m_kind, m_measure, m_count, m_sum, m_overWord, m_over, m_calls, {}, iconButtonFor(remove)},
                 6),
             row({m_status, m_per, new Label(tr("within")), m_within, {}}, 6),
             row({fieldLabel(tr("to"), m_functions),
                  {m_functions, 1},
                  fieldLabel(tr("on"), m_tags),
                  {m_tags, 1}},
                 6),
             m_conditions},
            6),
        8));
    setFocusProxy(m_kind);
    showMeasure();

    connect(remove, &QAction::triggered, this, &LookbackRow::removeRequested);
    connect(m_measure, &QComboBox::currentIndexChanged, this, &LookbackRow::showMeasure);
    connect(m_count, &QLineEdit::textChanged, this, &LookbackRow::showMeasure);
    connect(m_conditions, &ConditionsEditor::changed, this, &LookbackRow::changed);
    for (const QComboBox *choice : {m_kind, m_measure, m_calls, m_status, m_per})
        connect(choice, &QComboBox::currentIndexChanged, this, &LookbackRow::changed);
    for (const QLineEdit *edit : {m_count, m_sum, m_over, m_within})
        connect(edit, &QLineEdit::textChanged, this, &LookbackRow::changed);
    for (const ChipEdit *edit : {m_functions, m_tags})
        connect(edit, &ChipEdit::changed, this, &LookbackRow::changed);
}

void LookbackRow::fill(const Lookback &lookback, bool isUnless)
{
    m_kind->setCurrentIndex(isUnless ? 1 : 0);
    m_measure->setCurrentIndex(lookback.sum.empty() ? 0 : 1);
    m_count->setText(QString::number(lookback.count));
    m_sum->setText(toQString(lookback.sum));
    m_over->setText(lookback.over.isNull() ? QString() : toQString(json::plainText(lookback.over)));
    m_calls->setCurrentIndex(lookback.onlySame ? 1 : 0);
    const QStringList statuses = toQStrings(lookback.statuses);
    if (m_status->findData(statuses) < 0)
        m_status->addItem(tr("with the status %1").arg(statuses.join(tr(" or "))), statuses);
    m_status->setCurrentIndex(m_status->findData(statuses));
    m_per->setCurrentIndex(int(lookback.per));
    m_within->setText(toQString(lookback.within));
    m_functions->setValues(toQStrings(lookback.functions));
    m_tags->setValues(toQStrings(lookback.targetTags));
}

void LookbackRow::showMeasure()
{
    const bool sums = m_measure->currentIndex() == 1;
    m_count->setVisible(!sums);
    for (QWidget *part : std::initializer_list<QWidget *>{m_sum, m_overWord, m_over})
        part->setVisible(sums);
    const bool isOne = m_count->text() == u"1";
    m_calls->setItemText(0, sums ? tr("in calls") : isOne ? tr("call") : tr("calls"));
    m_calls->setItemText(1, sums    ? tr("in the same calls")
                            : isOne ? tr("call just like this one")
                                    : tr("calls just like this one"));
}

Lookback LookbackRow::lookback() const
{
    Lookback lookback{.onlySame = m_calls->currentIndex() == 1,
                      .functions = toStrings(m_functions->values()),
                      .targetTags = toStrings(m_tags->values()),
                      .when = m_conditions->conditions(),
                      .statuses = toStrings(m_status->currentData().toStringList()),
                      .per = Per(m_per->currentIndex()),
                      .within = editedText(m_within)};
    if (m_measure->currentIndex() == 0) {
        lookback.count = parseInteger(editedText(m_count)).value_or(0);
        return lookback;
    }
    lookback.sum = editedText(m_sum);
    const std::optional<json::Number> limit = json::Number::parse(editedText(m_over));
    lookback.over = limit ? json::Value(*limit) : editedText(m_over);
    return lookback;
}

} // namespace tw::ui
