# Models, views and dialogs. It does not link Qt Sql, and holds no SQL.
add_library(toolwarden_ui STATIC
    access/accesspage.cpp
    access/changepreview.cpp
    access/conditionrow.cpp
    access/conditionseditor.cpp
    access/constraintseditor.cpp
    access/historydialog.cpp
    access/importdialog.cpp
    access/packsdialog.cpp
    access/policydialog.cpp
    access/policymodel.cpp
    access/policyreview.cpp
    access/policytab.cpp
    access/rowactiondelegate.cpp
    access/servicecontrol.cpp
    access/settingsbar.cpp
    access/syncdialogs.cpp
    access/trypanel.cpp
    admin/adminpage.cpp
    agents/agentdialogs.cpp
    agents/agentmodel.cpp
    agents/agenttab.cpp
    agents/approvedialog.cpp
    allowlists/allowlisteditor.cpp
    allowlists/allowlistpage.cpp
    allowlists/refusalpanel.cpp
    allowlists/suggestdialog.cpp
    allowlists/toolchecklist.cpp
    approvals/approvalnotice.cpp
    approvals/approvalspage.cpp
    audit/auditpage.cpp
    audit/detailpane.cpp
    audit/entrybrowser.cpp
    audit/entrycells.cpp
    audit/entrydetail.cpp
    audit/entrymodel.cpp
    audit/entrytable.cpp
    audit/facetpanel.cpp
    audit/histogram.cpp
    audit/queryedit.cpp
    audit/savedsearches.cpp
    audit/searchmodel.cpp
    audit/sectionview.cpp
    audit/trailtasks.cpp
    connections/connectionspage.cpp
    connections/historypanel.cpp
    connections/hookpanel.cpp
    connections/proxypanel.cpp
    coverage/coveragepage.cpp
    insight/callactions.cpp
    insight/calllist.cpp
    insight/proposal.cpp
    insight/replaypanel.cpp
    insight/stepsview.cpp
    insight/whydialog.cpp
    look/flatstyle.cpp
    look/icons.cpp
    look/plaintext.cpp
    look/theme.cpp
    session/preferences.cpp
    session/session.cpp
    session/suggestions.cpp
    shell/application.cpp
    shell/fallbacknotice.cpp
    shell/mainwindow.cpp
    shell/navigationrail.cpp
    shell/observenotice.cpp
    shell/secretsdialog.cpp
    skills/skilldialog.cpp
    skills/skillspage.cpp
    tail/tailmodel.cpp
    tail/tailpage.cpp
    widgets/banner.cpp
    widgets/celldelegate.cpp
    widgets/chipedit.cpp
    widgets/controls.cpp
    widgets/factsview.cpp
    widgets/formdialog.cpp
    widgets/label.cpp
    widgets/page.cpp
    widgets/rowseditor.cpp
    widgets/segmentedcontrol.cpp
    widgets/statepanel.cpp
    widgets/tableview.cpp
    widgets/textview.cpp)
set_target_properties(toolwarden_ui PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_ui <stop_token> <QAbstractItemView> <QAction> <QApplication> <QBoxLayout> <QDialog>
    <QKeyEvent> <QLabel> <QLineEdit> <QPainter> <QPushButton> <QSettings> <QStyledItemDelegate> <QThread> <QTimer>
    <QToolButton> <QUndoStack>)
target_link_libraries(toolwarden_ui PUBLIC toolwarden_service Qt6::Widgets PRIVATE Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(toolwarden_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/example-policies.json)
