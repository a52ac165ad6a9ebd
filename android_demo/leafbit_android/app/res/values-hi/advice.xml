<?xml version="1.0" encoding="utf-8"?>
<!-- Machine-translated. No native speaker has checked it. -->
<!-- Model-written. No agronomist has reviewed it. -->
<resources>
  <string name="crop_apple">सेब</string>
  <string name="crop_blueberry">ब्लूबेरी</string>
  <string name="crop_cherry">चेरी</string>
  <string name="crop_corn">मक्का</string>
  <string name="crop_grape">अंगूर</string>
  <string name="crop_orange">संतरा</string>
  <string name="crop_peach">आड़ू</string>
  <string name="crop_pepper">शिमला मिर्च</string>
  <string name="crop_potato">आलू</string>
  <string name="crop_raspberry">रास्पबेरी</string>
  <string name="crop_soybean">सोयाबीन</string>
  <string name="crop_squash">कद्दू</string>
  <string name="crop_strawberry">स्ट्रॉबेरी</string>
  <string name="crop_tomato">टमाटर</string>
  <string name="do_healthy">हर हफ़्ते जाँचते रहें, पत्तियों के नीचे भी। पौधा फिर भी कमज़ोर रहे तो सलाहकार से पूछें।</string>
  <string name="do_fungus">बीमार और गिरी पत्तियाँ हटाएँ। पौधों में हवा आने दें और पानी मिट्टी में दें, पत्तियों पर नहीं। रोग फैले तो सलाहकार से पूछें।</string>
  <string name="do_maize">दाना भरने से पहले रोग ऊपरी पत्तियों तक पहुँचे तो सलाहकार से पूछें। अगले मौसम में फ़सल बदलें या प्रतिरोधी किस्म बोएँ।</string>
  <string name="do_blight">यह कुछ ही दिनों में खेत नष्ट कर सकता है। आज ही सलाहकार से पूछें। बीमार पौधे उखाड़कर गाड़ दें और पत्तियाँ सूखी रखें।</string>
  <string name="do_bacteria">गीले पौधों के बीच काम न करें। औज़ार साफ़ करें, बीमार पत्तियाँ हटाएँ और स्वच्छ बीज लें। रोग फैले तो सलाहकार से पूछें।</string>
  <string name="do_virus">कोई छिड़काव वायरस ठीक नहीं करता। सलाहकार से पुष्टि कराकर बीमार पौधे हटाएँ। हाथ और औज़ार धोएँ और अगली बार प्रतिरोधी किस्म चुनें।</string>
  <string name="do_mites">पत्तियों की निचली सतह धोएँ और पौधों को पानी देते रहें। कीटनाशक से माइट बढ़ सकते हैं, इसलिए पहले सलाहकार से पूछें।</string>
  <string name="do_wood">बेल पर निशान लगाएँ और सूखे मौसम में उसकी छँटाई सबसे बाद में करें। उसे काटना है या बदलना, सलाहकार से पूछें।</string>
  <string name="do_greening">इसकी पुष्टि केवल प्रयोगशाला कर सकती है। सलाहकार या पादप स्वास्थ्य विभाग को बताएँ और पौधे या कलमें कहीं न ले जाएँ।</string>
  <string name="do_other">क्या करना है, सलाहकार से पूछें।</string>

  <string-array name="about_healthy">
    <item>स्वस्थ</item>
    <item>ऐप जिन रोगों को जानता है उनका कोई लक्षण नहीं।</item>
    <item>@string/do_healthy</item>
  </string-array>
  <string-array name="about_apple_scab">
    <item>स्कैब</item>
    <item>मखमली जैतूनी से काले धब्बे।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_black_rot">
    <item>काली सड़न</item>
    <item>गहरे किनारे वाले गोल भूरे धब्बे।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cedar_apple_rust">
    <item>सीडर रतुआ</item>
    <item>चमकीले पीले से नारंगी धब्बे।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_powdery_mildew">
    <item>चूर्णिल आसिता</item>
    <item>आटे जैसे सफ़ेद चकत्ते।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_cercospora_leaf_spot_gray_leaf_spot">
    <item>धूसर पत्ती धब्बा</item>
    <item>नसों के बीच पतले धूसर या भूरे आयताकार धब्बे।</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_common_rust">
    <item>सामान्य रतुआ</item>
    <item>दोनों ओर जंग जैसे उभरे चूर्णी दाने।</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_northern_leaf_blight">
    <item>उत्तरी पत्ती झुलसा</item>
    <item>सिगार के आकार के लंबे धूसर-हरे धब्बे।</item>
    <item>@string/do_maize</item>
  </string-array>
  <string-array name="about_esca_black_measles">
    <item>एस्का</item>
    <item>नसों के बीच पीली या लाल धारियाँ, जो सूख जाती हैं।</item>
    <item>@string/do_wood</item>
  </string-array>
  <string-array name="about_leaf_blight_isariopsis_leaf_spot">
    <item>पत्ती झुलसा</item>
    <item>गहरे भूरे अनियमित धब्बे जो आपस में मिल जाते हैं।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_haunglongbing_citrus_greening">
    <item>सिट्रस ग्रीनिंग</item>
    <item>पीले चकत्ते जो पत्ती के दोनों हिस्सों में अलग होते हैं।</item>
    <item>@string/do_greening</item>
  </string-array>
  <string-array name="about_bacterial_spot">
    <item>जीवाणु धब्बा</item>
    <item>बहुत से छोटे, गहरे, गीले दिखने वाले धब्बे।</item>
    <item>@string/do_bacteria</item>
  </string-array>
  <string-array name="about_early_blight">
    <item>अगेती झुलसा</item>
    <item>छल्लों वाले भूरे धब्बे, पहले पुरानी पत्तियों पर।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_late_blight">
    <item>पछेती झुलसा</item>
    <item>बड़े, गहरे, गीले धब्बे; नमी में नीचे सफ़ेद फफूँद।</item>
    <item>@string/do_blight</item>
  </string-array>
  <string-array name="about_leaf_scorch">
    <item>पत्ती जलन</item>
    <item>बहुत से छोटे बैंगनी धब्बे, फिर किनारे सूखते हैं।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_leaf_mold">
    <item>पत्ती फफूँद</item>
    <item>ऊपर हल्के पीले चकत्ते और नीचे जैतूनी फफूँद।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_septoria_leaf_spot">
    <item>सेप्टोरिया पत्ती धब्बा</item>
    <item>धूसर केंद्र वाले बहुत से छोटे गोल धब्बे।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_spider_mites_two_spotted_spider_mite">
    <item>मकड़ी माइट</item>
    <item>बारीक हल्के बिंदु और नीचे महीन जाले।</item>
    <item>@string/do_mites</item>
  </string-array>
  <string-array name="about_target_spot">
    <item>टारगेट धब्बा</item>
    <item>हल्के केंद्र और धुंधले छल्लों वाले भूरे धब्बे।</item>
    <item>@string/do_fungus</item>
  </string-array>
  <string-array name="about_tomato_yellow_leaf_curl_virus">
    <item>पीला पर्ण कुंचन वायरस</item>
    <item>ऊपर मुड़ी छोटी पत्तियाँ, किनारे पीले। यह सफ़ेद मक्खी से फैलता है।</item>
    <item>@string/do_virus</item>
  </string-array>
  <string-array name="about_tomato_mosaic_virus">
    <item>मोज़ेक वायरस</item>
    <item>हल्के और गहरे हरे चितकबरे निशान, पतली या सिकुड़ी पत्तियाँ।</item>
    <item>@string/do_virus</item>
  </string-array>
</resources>
