#pragma once

#include "core/sessions/story.h"

#include <QWidget>

namespace tw::ui {

/// A session from left to right, with its prompts, denials, errors and findings. Long pauses are shortened.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline();

    void showStory(const Story &story);
    /// -1 for none.
    void setCurrent(int step);

Q_SIGNALS:
    void stepChosen(int step);
    /// 1 or -1.
    void stepRequested(int direction);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    /// Later ones are drawn over earlier ones.
    enum class Shape { Call, Prompt, Error, Denial, MediumFinding, HighFinding };

    struct Mark {
        int step = 0;
        double place = 0; ///< From 0 to 1.
        Shape shape = Shape::Call;
        Timestamp time;
    };

    static Shape shapeOf(const StoryStep &step);
    double xOf(const Mark &mark) const;
    const Mark *markNear(double x) const;
    void draw(QPainter &painter, Shape shape, double x) const;

    std::vector<Mark> m_marks;
    int m_current = -1;
};

} // namespace tw::ui
