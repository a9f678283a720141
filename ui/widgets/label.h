#pragma once

#include "ui/look/theme.h"

#include <QLabel>

namespace tw::ui {

/// A label that is always plain text, and can take a tone.
class Label : public QLabel {
    Q_OBJECT

public:
    explicit Label(const QString &text = {}, std::optional<Tone> tone = std::nullopt);

    static Label *heading(const QString &text, qreal scale = 1);
    /// Muted and wrapping.
    static Label *note(const QString &text = {});

    void setTone(std::optional<Tone> tone);
    /// Cuts text that does not fit with an ellipsis, and has it whole in the tooltip.
    void setElided();
    /// Shows the label only when there is text.
    void showText(const QString &text);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    std::optional<Tone> m_tone;
    bool m_elided = false;
};

/// An icon that is only decoration, `lines` of text high.
class IconLabel : public QWidget {
    Q_OBJECT

public:
    explicit IconLabel(QIcon picture = {}, qreal lines = 1.1);

    void setIcon(QIcon picture);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QIcon m_icon;
};

} // namespace tw::ui
