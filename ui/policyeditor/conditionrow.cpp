#include "ui/policyeditor/conditionrow.h"

#include "core/base/unicode.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "ui/look/flatstyle.h"
#include "ui/look/plaintext.h"

#include <QAction>
#include <QMenu>

namespace tw::ui {
namespace {

/// An argument's value is JSON where it can be read as that, so text such as "100" keeps its quotes.
QString lineFor(const json::Value &value, bool isDerived)
{
    const bool isPlain = value.isString() && (isDerived || !json::parse(value.text()));
    return toQString(isPlain ? std::string(value.text()) : json::write(value));
}

} // namespace

ConditionRow::ConditionRow(const std::optional<Condition> &condition)
    : m_untouched(condition)
{
    m_subject->setObjectName("conditionSubject");
    m_subject->setAccessibleName(tr("What the condition looks at"));
    for (const DerivedArgument *derived : derivedArguments())
        m_subject->addItem(sentence(derived->noun).chopped(1), toQString(derived->name));
    m_subject->addItem(tr("Argument"));
    m_operator->setObjectName("conditionOperator");
    m_operator->setAccessibleName(tr("Operator"));
    for (std::size_t i = 0; i < EnumNames<Operator>::names.size(); ++i)
        m_operator->addItem(toQString(wordsFor(Operator(i))));
    m_operator->setCurrentIndex(int(Operator::Glob));
    m_values->setObjectName("conditionValues");
    m_values->setAccessibleName(tr("Values, one to a line"));
    m_values->setTabChangesFocus(true);
    m_values->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_values->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_values->viewport()->setAutoFillBackground(false);
    m_values->document()->setDocumentMargin(
        std::max(2, (controlHeight(fontMetrics()) - fontMetrics().lineSpacing()) / 2 - 2));
    setFocusProxy(m_values);

    m_picker->setObjectName("conditionPicker");
    m_picker->setText(tr("Pick…"));
    m_picker->setAccessibleName(tr("Pick values"));
    m_picker->setFixedHeight(controlHeight(fontMetrics()));
    m_picker->setPopupMode(QToolButton::InstantPopup);
    m_picker->setMenu(new QMenu(m_picker));
    connect(m_picker->menu(), &QMenu::aboutToShow, this, &ConditionRow::offerChoices);

    QAction *remove = makeAction(this, "removeCondition", tr("Remove condition"), icon("close"));
    QBoxLayout *line =
        row({m_subject, {m_argument, 1}, m_operator, {m_values, 2}, m_picker, iconButtonFor(remove)}, 6);
    for (int i = 0; i < line->count(); ++i)
        line->itemAt(i)->setAlignment(Qt::AlignTop);
    setLayout(line);
    if (condition)
        fill(*condition);
    adapt();

    const auto edited = [this] {
        m_untouched.reset();
        adapt();
        Q_EMIT changed();
    };
    for (const QComboBox *choice : {m_subject, m_operator})
        connect(choice, &QComboBox::currentIndexChanged, this, edited);
    connect(m_argument, &QLineEdit::textChanged, this, edited);
    connect(m_values, &QPlainTextEdit::textChanged, this, edited);
    connect(remove, &QAction::triggered, this, &ConditionRow::removeRequested);
}

void ConditionRow::fill(const Condition &condition)
{
    m_subject->setCurrentIndex(condition.isDerived() ? m_subject->findData(toQString(condition.argument))
                                                     : m_subject->count() - 1);
    m_argument->setText(condition.isDerived() ? QString() : toQString(condition.argument));
    m_operator->setCurrentIndex(int(condition.operation));
    QStringList lines;
    for (const json::Value &value : condition.values())
        lines.append(lineFor(value, condition.isDerived() || condition.operation >= Operator::Glob));
    m_values->setPlainText(lines.join(u'\n'));
}

const DerivedArgument *ConditionRow::subject() const
{
    return findDerivedArgument(m_subject->currentData().toString().toStdString());
}

void ConditionRow::adapt()
{
    m_argument->setVisible(!subject());
    m_picker->setVisible(subject() && subject()->choices);
    m_values->setPlaceholderText(subject() ? tr("%1, one to a line").arg(toQString(subject()->example))
                                           : tr("One value to a line"));
    const int lines = std::min(m_values->blockCount(), 20);
    m_values->setFixedHeight(controlHeight(fontMetrics()) + (lines - 1) * fontMetrics().lineSpacing());
}

void ConditionRow::offerChoices()
{
    QMenu *menu = m_picker->menu();
    menu->clear();
    const QStringList held = m_values->toPlainText().split(u'\n', Qt::SkipEmptyParts);
    for (const auto &[value, words] : subject()->choices()) {
        const QString line = toQString(value);
        QAction *choice = menu->addAction(sentence(words).chopped(1) + u'\t' + line);
        choice->setCheckable(true);
        choice->setChecked(held.contains(line));
        connect(choice, &QAction::toggled, this, [this, lines = held, line](bool isPicked) mutable {
            lines.removeAll(line);
            if (isPicked)
                lines.append(line);
            m_values->setPlainText(lines.join(u'\n'));
            // With several values, "is" has to be "is one of", and only a pattern has wildcards.
            const bool isNegated = Operator(m_operator->currentIndex()) == Operator::NotEqual;
            if (isNegated || Operator(m_operator->currentIndex()) == Operator::Equal)
                m_operator->setCurrentIndex(int(line.contains(u'*')
                                                    ? (isNegated ? Operator::NotGlob : Operator::Glob)
                                                    : (isNegated ? Operator::NotIn : Operator::In)));
        });
    }
}

std::optional<Condition> ConditionRow::condition() const
{
    if (m_untouched)
        return m_untouched;
    Condition condition{subject() ? std::string(subject()->name) : editedText(m_argument),
                        Operator(m_operator->currentIndex())};
    const bool isText = subject() || condition.operation >= Operator::Glob;
    json::Array values;
    for (const QString &line : m_values->toPlainText().split(u'\n')) {
        if (const std::string text = line.trimmed().toStdString(); !text.empty())
            values.push_back(isText ? json::Value(text) : json::parse(text).value_or(text));
    }
    if (values.empty() && (subject() || condition.argument.empty()))
        return std::nullopt;
    const bool needsList = condition.operation == Operator::In || condition.operation == Operator::NotIn;
    condition.value = values.size() == 1 && !needsList ? values.front() : json::Value(values);
    return condition;
}

} // namespace tw::ui
