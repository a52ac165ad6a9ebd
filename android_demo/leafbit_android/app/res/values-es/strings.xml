<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<resources>
  <string name="take">Tomar una foto</string>
  <string name="pick">Elegir una foto</string>
  <string name="hint">Fotografíe una hoja con luz de día. Llene la imagen con ella y no se mueva.</string>
  <string name="chosen_crop">Cultivo: %s</string>
  <string name="any_crop">Cualquiera</string>
  <string name="crop_and_condition">%1$s: %2$s</string>
  <string name="photo">Su última foto</string>
  <string name="sureness">Seguridad: %s</string>
  <string name="runners_up">También podría ser:</string>
  <string name="photos_used">Fotos útiles: %1$d de %2$d</string>
  <string name="no_answer">Sin respuesta</string>
  <string name="unreviewed">Ningún agrónomo ha revisado estos consejos. Consulte a un asesor antes de fumigar.</string>
  <string name="more">Para una respuesta más segura, añada otra hoja de la misma planta.</string>
  <string name="take_more">Tomar otra hoja</string>
  <string name="pick_more">Elegir otra hoja</string>
  <string name="history">Historial</string>
  <string name="benchmark">Prueba de velocidad</string>
  <string name="footer">Las fotos se quedan en este teléfono. Una respuesta puede ser errónea. Traducción automática.</string>
  <string name="empty">Aún no hay nada.</string>
  <string name="share">Compartir como CSV</string>
  <string name="delete">Borrar</string>
  <string name="delete_all">Borrar todo</string>
  <string name="delete_one">¿Borrar esta entrada?</string>
  <string name="delete_every">¿Borrar todo el historial?</string>
  <string name="again">Repetir</string>
  <string name="times">Mediana: %1$.2f ms\nPercentil 95: %2$.2f ms\nUn hilo. Autocomprobación superada.</string>
  <string name="working">Procesando…</string>
  <string name="problem_model">El modelo no superó su autocomprobación en este teléfono, así que la aplicación no responde. Reinstálela o avise a quien se la dio.</string>
  <string name="problem_photo">No se pudo leer esa foto. Pruebe con otra o libere espacio en el teléfono.</string>
  <string name="problem_storage">No se pudo guardar. Libere espacio en el teléfono.</string>
  <string name="problem_no_app">Este teléfono no tiene una aplicación para eso. Pruebe el otro botón.</string>
  <string name="why_dark">La foto está muy oscura. Tómela con luz de día.</string>
  <string name="why_blank">En la foto no se ve casi nada. Llene la imagen con una hoja.</string>
  <string name="why_blurred">La foto está borrosa. No se mueva y toque la hoja para enfocarla.</string>
  <string name="why_no_leaf">No parece una hoja que la aplicación conozca. Llene la imagen con una hoja.</string>
  <string name="why_other_crop">No parece el cultivo que eligió. Revise el cultivo o acérquese a una hoja.</string>
  <string name="why_one_class">La aplicación solo conoce un estado de este cultivo y no distingue una planta enferma de una sana. Consulte a un asesor.</string>
  <string name="why_mixed">Las hojas dan respuestas distintas. Fotografíe cada una por separado, primero la más enferma.</string>
  <string name="why_unsure">La aplicación no está segura. Acérquese a una hoja con signos claros, sobre un fondo liso.</string>
</resources>
