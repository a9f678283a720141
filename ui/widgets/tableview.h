#pragma once

#include <QTableView>

namespace tw::ui {

/// A table of whole rows of one height, as every page shows them.
class TableView : public QTableView {
    Q_OBJECT

public:
    TableView(const char *objectName, const QString &accessibleName, QAbstractItemModel *model,
              int linesPerRow = 1);

    /// In digits of the font. A width of 0 takes a share of the rest.
    void setColumnWidths(const std::vector<int> &widths);
    /// -1 for none.
    int selectedRow() const;
    /// In order.
    std::vector<int> selectedRows() const;
    /// These columns grow and shrink with the table, keeping their proportions.
    void scaleToFit(const std::vector<int> &sections);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    std::vector<std::pair<int, int>> m_shares; ///< Section and weight.
};

} // namespace tw::ui
