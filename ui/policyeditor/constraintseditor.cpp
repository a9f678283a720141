#include "ui/policyeditor/constraintseditor.h"

#include "core/base/unicode.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QComboBox>

namespace tw::ui {

ConstraintsEditor::ConstraintsEditor(const std::vector<Constraint> &constraints)
    : RowsEditor("addConstraint", tr("Add constraint"))
{
    setObjectName("constraints");
    for (const Constraint &constraint : constraints)
        addRow(constraint);
}

QWidget *ConstraintsEditor::addRow(const std::optional<Constraint> &constraint)
{
    const Row added{new QWidget, makeLineEdit("argument", tr("Argument"), tr("Argument, such as amount")),
                    new QComboBox, new QComboBox, makeLineEdit("value", tr("Value"), tr("Value"))};
    added.comparison->setObjectName("operator");
    added.comparison->setAccessibleName(tr("Operator"));
    for (const std::string_view name : EnumNames<Comparison>::names)
        added.comparison->addItem(toQString(name));
    added.type->setObjectName("type");
    added.type->setAccessibleName(tr("Type of the value"));
    added.type->addItems({tr("Number"), tr("Text"), tr("True or false"), tr("JSON")});
    if (constraint) {
        const json::Value &value = constraint->value;
        added.argument->setText(toQString(constraint->argument));
        added.comparison->setCurrentIndex(int(constraint->comparison));
        added.type->setCurrentIndex(value.number()     ? NumberValue
                                    : value.isString() ? TextValue
                                    : value.boolean()  ? BooleanValue
                                                       : JsonValue);
        added.value->setText(toQString(json::plainText(value)));
    }

    QAction *remove = makeAction(added.widget, "removeConstraint", tr("Remove constraint"), icon("close"));
    QWidget *removeButton = iconButtonFor(remove);
    added.widget->setLayout(
        row({{added.argument, 3}, added.comparison, added.type, {added.value, 2}, removeButton}, 6));
    added.widget->setFocusProxy(added.argument);
    appendRow(added.widget);
    m_rows.push_back(added);

    for (const QLineEdit *edit : {added.argument, added.value})
        connect(edit, &QLineEdit::textChanged, this, &ConstraintsEditor::changed);
    for (const QComboBox *choice : {added.comparison, added.type})
        connect(choice, &QComboBox::currentIndexChanged, this, &ConstraintsEditor::changed);
    connect(remove, &QAction::triggered, this, [this, widget = added.widget] {
        std::erase_if(m_rows, [widget](const Row &each) { return each.widget == widget; });
        removeRow(widget);
    });
    return added.widget;
}

Result<json::Value> ConstraintsEditor::valueIn(const Row &row)
{
    const std::string text = row.value->text().toStdString();
    if (text.empty() && row.type->currentIndex() != TextValue)
        return invalid("the constraint on " + quote(editedText(row.argument)) + " needs a value");
    switch (row.type->currentIndex()) {
    case NumberValue:
        if (auto number = json::Number::parse(trimmed(text)))
            return std::move(*number);
        return invalid(quote(text) + " is not a number such as 10000 or 99.5");
    case BooleanValue:
        if (const std::string word = lowered(trimmed(text)); word == "true" || word == "false")
            return word == "true";
        return invalid(quote(text) + " is not true or false");
    case JsonValue:
        return json::parse(text);
    default:
        return text;
    }
}

Result<std::vector<Constraint>> ConstraintsEditor::constraints() const
{
    std::vector<Constraint> constraints;
    for (const Row &each : m_rows) {
        if (each.argument->text().isEmpty() && each.value->text().isEmpty())
            continue;
        Result<json::Value> value = valueIn(each);
        if (!value)
            return invalidField("constraints", value.error().message);
        constraints.push_back(
            {editedText(each.argument), Comparison(each.comparison->currentIndex()), std::move(*value)});
    }
    return constraints;
}

} // namespace tw::ui
