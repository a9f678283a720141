# Models, views and dialogs. It does not link Qt Sql, and holds no SQL.
toolwarden_library_of(toolwarden_ui .)
set_target_properties(toolwarden_ui PROPERTIES AUTOMOC ON)
toolwarden_target(toolwarden_ui <stop_token> <QAbstractItemView> <QAction> <QApplication> <QBoxLayout> <QDialog>
    <QKeyEvent> <QLabel> <QLineEdit> <QPainter> <QPushButton> <QSettings> <QStyledItemDelegate> <QThread> <QTimer>
    <QToolButton> <QUndoStack>)
target_link_libraries(toolwarden_ui PUBLIC toolwarden_service Qt6::DBus Qt6::Widgets PRIVATE Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(toolwarden_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/example-policies.json)

file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(toolwarden_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${PROJECT_SOURCE_DIR}/README.md ${manual})
