#pragma once

#include "ui/widgets/banner.h"

#include <QDialog>
#include <QDialogButtonBox>

namespace tw::ui {

/// A window-modal dialog that deletes itself, with a banner for failures and standard buttons.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    /// Without `acceptText` it has only Close.
    FormDialog(QWidget *parent, const char *objectName, const QString &title, const QString &acceptText = {});

    /// It opens at that size as far as the screen allows, and without a height, as high as the body asks.
    void build(QLayout *body, int widthInDigits, int heightInLines = 0);
    /// Runs on accepting. If it fails, the dialog shows why and stays open; for Cancelled, it only stays
    /// open.
    void setSubmit(std::function<Result<>()> submit);
    using Finish = std::function<void(const Result<> &)>;
    /// The same for work that goes on in the background. Until it calls `finish`, the dialog stays open.
    void setBackgroundSubmit(std::function<void(Finish finish)> submit) { m_submit = std::move(submit); }
    void accept() override;
    void reject() override;

    Banner *banner() const { return m_banner; }

protected:
    /// Tab follows the layout as it is now, whatever the order in which its widgets were made.
    bool focusNextPrevChild(bool next) override;
    /// For when there is nothing left to accept or cancel.
    void offerOnlyClose();
    QPushButton *acceptButton() const { return m_accept; }

private:
    Banner *m_banner = new Banner("dialogBanner");
    QDialogButtonBox *m_buttons = new QDialogButtonBox;
    QPushButton *m_accept = nullptr;
    std::function<void(Finish)> m_submit;
    bool m_isSubmitting = false;
};

} // namespace tw::ui
