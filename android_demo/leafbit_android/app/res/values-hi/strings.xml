<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<resources>
  <string name="take">फ़ोटो लें</string>
  <string name="pick">फ़ोटो चुनें</string>
  <string name="hint">दिन की रोशनी में एक पत्ती की फ़ोटो लें। पूरी तस्वीर में पत्ती हो और हाथ स्थिर रखें।</string>
  <string name="chosen_crop">फ़सल: %s</string>
  <string name="any_crop">कोई भी</string>
  <string name="crop_and_condition">%1$s: %2$s</string>
  <string name="photo">आपकी पिछली फ़ोटो</string>
  <string name="sureness">भरोसा: %s</string>
  <string name="runners_up">यह भी हो सकता है:</string>
  <string name="photos_used">काम की फ़ोटो: %2$d में से %1$d</string>
  <string name="no_answer">कोई उत्तर नहीं</string>
  <string name="unreviewed">इस सलाह की जाँच किसी कृषि विशेषज्ञ ने नहीं की है। छिड़काव से पहले सलाहकार से पूछें।</string>
  <string name="more">ज़्यादा पक्के उत्तर के लिए उसी पौधे की एक और पत्ती जोड़ें।</string>
  <string name="take_more">एक और पत्ती की फ़ोटो लें</string>
  <string name="pick_more">एक और पत्ती चुनें</string>
  <string name="history">इतिहास</string>
  <string name="benchmark">गति जाँच</string>
  <string name="footer">फ़ोटो इसी फ़ोन में रहती हैं। उत्तर ग़लत हो सकता है। मशीन से अनुवादित।</string>
  <string name="empty">अभी यहाँ कुछ नहीं है।</string>
  <string name="share">CSV में भेजें</string>
  <string name="delete">मिटाएँ</string>
  <string name="delete_all">सब मिटाएँ</string>
  <string name="delete_one">यह प्रविष्टि मिटाएँ?</string>
  <string name="delete_every">पूरा इतिहास मिटाएँ?</string>
  <string name="again">फिर चलाएँ</string>
  <string name="times">माध्यिका: %1$.2f ms\n95वाँ प्रतिशतक: %2$.2f ms\nएक थ्रेड। स्व-जाँच सफल रही।</string>
  <string name="working">काम चल रहा है…</string>
  <string name="problem_model">इस फ़ोन पर मॉडल स्व-जाँच में विफल रहा, इसलिए ऐप उत्तर नहीं देगा। इसे फिर से इंस्टॉल करें या देने वाले को बताएँ।</string>
  <string name="problem_photo">यह फ़ोटो पढ़ी नहीं जा सकी। दूसरी आज़माएँ या फ़ोन में जगह खाली करें।</string>
  <string name="problem_storage">सहेजा नहीं जा सका। फ़ोन में जगह खाली करें।</string>
  <string name="problem_no_app">इस फ़ोन में इसके लिए कोई ऐप नहीं है। दूसरा बटन आज़माएँ।</string>
  <string name="why_dark">फ़ोटो में बहुत अँधेरा है। दिन की रोशनी में लें।</string>
  <string name="why_blank">फ़ोटो में लगभग कुछ नहीं दिखता। पूरी तस्वीर में एक पत्ती रखें।</string>
  <string name="why_blurred">फ़ोटो धुंधली है। हाथ स्थिर रखें और फ़ोकस के लिए पत्ती पर टैप करें।</string>
  <string name="why_no_leaf">यह ऐसी पत्ती नहीं लगती जिसे ऐप पहचानता हो। पूरी तस्वीर में एक पत्ती रखें।</string>
  <string name="why_other_crop">यह आपकी चुनी हुई फ़सल नहीं लगती। फ़सल जाँचें या एक पत्ती के पास जाएँ।</string>
  <string name="why_one_class">ऐप इस फ़सल की केवल एक स्थिति जानता है, इसलिए बीमार और स्वस्थ पौधे में फ़र्क नहीं कर सकता। सलाहकार से पूछें।</string>
  <string name="why_mixed">पत्तियों से अलग-अलग उत्तर मिल रहे हैं। हर पत्ती की अलग फ़ोटो लें, सबसे बीमार की पहले।</string>
  <string name="why_unsure">ऐप को पूरा भरोसा नहीं है। साफ़ लक्षण वाली एक पत्ती को सादी सतह पर रखकर पास से फ़ोटो लें।</string>
</resources>
