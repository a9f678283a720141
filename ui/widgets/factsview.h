#pragma once

#include <QTextEdit>

namespace tw::ui {

/// Names and values in two columns that can be selected and copied. Values are inserted as plain text.
class FactsView : public QTextEdit {
    Q_OBJECT

public:
    using Facts = QList<std::pair<QString, QString>>;

    FactsView(const char *objectName, const QString &accessibleName);

    void showFacts(const Facts &facts);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    Facts m_facts;
};

} // namespace tw::ui
